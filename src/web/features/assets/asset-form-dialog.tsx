import { type ReactNode, useId } from 'react';
import { ASSET_TYPES, CRITICALITIES } from '../../../core/shared/catalogue/index.js';
import type { AssetDetail, Criticality } from '../../../core/shared/contracts/index.js';
import { useAction } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { entriesIn } from '../../support/forms.js';
import { toast } from '../../support/toast.js';
import { useProject } from '../projects/current-project.js';

/** Adds an asset, or with `asset` edits one. */
export function AssetFormDialog({ asset, onClose }: { asset?: AssetDetail; onClose: () => void }): ReactNode {
  const { project } = useProject();
  const types = useId();
  const options = {
    refreshes: ui.ASSET_CALLS,
    onSuccess({ name }: AssetDetail): void {
      toast({ title: asset ? 'Asset saved' : 'Asset added', text: name });
      onClose();
    },
  };
  const [create, update] = [useAction('createAsset', options), useAction('updateAsset', options)];

  const submit = (field: (name: string) => string): void => {
    const optional = (name: string): string | null => field(name).trim() || null;
    const fields = {
      target: field('target').trim(),
      name: optional('name') ?? undefined,
      ip: optional('ip'),
      type: optional('type'),
      os: optional('os'),
      owner: optional('owner'),
      location: optional('location'),
      tags: entriesIn(field('tags')),
      criticality: field('criticality') as Criticality,
    };
    if (asset) update.mutate({ ...fields, id: asset.id });
    else create.mutate({ ...fields, project: project.id });
  };

  return (
    <ui.FormDialog
      shape="md"
      title={asset ? 'Edit Asset' : 'Add Asset'}
      description={!asset && 'Nothing is sent to it until you scan or monitor it.'}
      submit="Save Asset"
      action={asset ? update : create}
      onSubmit={submit}
      onClose={onClose}
    >
      <ui.Field label="Target" hint="A host name, an address, host:port or a URL.">
        <ui.Input name="target" required spellCheck={false} defaultValue={asset?.target} />
      </ui.Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <ui.InputField label="Name" name="name" maxLength={100} defaultValue={asset?.name} />
        <ui.InputField label="IP address" name="ip" defaultValue={asset?.ip ?? ''} />
        <ui.InputField
          label="Type"
          name="type"
          list={types}
          placeholder="As scans find it"
          defaultValue={asset?.chosen.type ?? ''}
        />
        <ui.Field label="Operating system">
          <ui.Input name="os" placeholder="As scans find it" defaultValue={asset?.chosen.os ?? ''} />
        </ui.Field>
        <ui.Field label="Owner" hint="Is assigned its new findings.">
          <ui.Input name="owner" defaultValue={asset?.owner ?? ''} />
        </ui.Field>
        <ui.Field label="Criticality" hint="Weighs its findings in the risk score.">
          <ui.Select
            name="criticality"
            defaultValue={asset?.criticality ?? 'medium'}
            options={CRITICALITIES}
          />
        </ui.Field>
        <ui.Field label="Tags" hint="With commas between them.">
          <ui.Input name="tags" defaultValue={asset?.tags.join(', ')} />
        </ui.Field>
        <ui.InputField label="Location" name="location" defaultValue={asset?.location ?? ''} />
      </div>
      <datalist id={types}>
        <ui.Options of={ASSET_TYPES} nameOf={String} />
      </datalist>
    </ui.FormDialog>
  );
}
