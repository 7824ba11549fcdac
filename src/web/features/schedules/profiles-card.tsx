import { Pencil, Plus, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProfileOptions, ScanProfile } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { withDots } from '../../support/format.js';
import { useProject } from '../projects/current-project.js';
import { namesOfSteps } from '../scans/names.js';
import { stepsOfProfile } from './profile-steps.js';

const ProfileDialog = ui.onDemand(async () => (await import('./profile-dialog.js')).ProfileDialog);

function writesOfProfile({ allow_writes, submit = [] }: ProfileOptions): string | undefined {
  if (allow_writes) return 'allows all writes';
  return submit.length > 0 ? `submits to ${submit.join(', ')}` : undefined;
}

export function ProfilesCard(): ReactNode {
  const { project } = useProject();
  const list = useCall('listProfiles', { project: project.id });
  const [editing, setEditing] = useState<ScanProfile | 'new'>();
  const add = project.can_change && (
    <ui.Button icon={Plus} onClick={() => setEditing('new')}>
      Add Profile
    </ui.Button>
  );
  const actionsOf = (profile: ScanProfile): ReactNode => (
    <>
      <ui.IconButton label={`Edit ${profile.name}`} icon={Pencil} onClick={() => setEditing(profile)} />
      <ui.DeleteButton
        call="deleteProfile"
        id={profile.id}
        noun="scan profile"
        name={profile.name}
        consequence="The scans that used it stay."
        refreshes={['listProfiles']}
      />
    </>
  );
  return (
    <ui.Card title="Scan Profiles" actions={add} flush>
      <ui.LoadedList
        query={list}
        what="the profiles"
        rows={2}
        empty={{
          icon: SlidersHorizontal,
          title: 'No profiles',
          text: 'Save a choice of steps, ports and limits under a name, for schedules and other scans.',
        }}
      >
        {({ profiles }) =>
          profiles.map((each) => (
            <ui.ListRow key={each.id} title={each.name} actions={project.can_change && actionsOf(each)}>
              {withDots(
                namesOfSteps(stepsOfProfile(each.options)) || 'Every step that fits',
                each.options.ports && `ports ${each.options.ports}`,
                writesOfProfile(each.options),
                each.credentials?.origin && `signs in to ${each.credentials.origin}`,
              )}
            </ui.ListRow>
          ))
        }
      </ui.LoadedList>
      {editing && (
        <ProfileDialog
          profile={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </ui.Card>
  );
}
