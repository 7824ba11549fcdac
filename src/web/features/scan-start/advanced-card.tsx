import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { OPTION_LABELS } from '../../../core/shared/catalogue/dashboard-wording.js';
import * as ui from '../../components/index.js';
import { NUMBER_OPTIONS } from './advanced-options.js';
import { SignInFields } from './sign-in-fields.js';
import { WriteFields } from './write-fields.js';

const LINES = { rows: 2, spellCheck: false, className: 'font-mono' };

export function AdvancedCard(): ReactNode {
  // A form that comes back must show all that it would send.
  const [startsOpen] = useState(ui.useFormDraft().isEdited);
  return (
    <details open={startsOpen} className={`${ui.CARD} group`}>
      <summary className="flex list-none items-center gap-2 rounded-xl px-4 py-3.5">
        <ChevronRight className="text-muted transition-transform group-open:rotate-90" />
        <span className="font-semibold">Advanced</span>
        <span className="text-muted text-sm">Scope, sign-in, writes and rate</span>
      </summary>
      <div className="flex flex-col gap-6 border-t p-4">
        <ui.Section title="Scope">
          <div className="grid gap-3 sm:grid-cols-2">
            <ui.Field label={OPTION_LABELS['--scope']} hint="Hosts, wildcards, ranges or URLs, one a line.">
              <ui.Textarea name="scope" placeholder="*.example.com" {...LINES} />
            </ui.Field>
            <ui.Field
              label={OPTION_LABELS['--exclude']}
              hint="Hosts, ranges, ports or URL paths, one a line. They always win."
            >
              <ui.Textarea name="exclude" placeholder="/admin" {...LINES} />
            </ui.Field>
            <ui.Field label={OPTION_LABELS['--ports']} hint="In nmap's syntax. By default, the common ones.">
              <ui.Input name="ports" placeholder="22,80,8000-8100" className="font-mono" />
            </ui.Field>
          </div>
        </ui.Section>
        <ui.Section title="Sign-in">
          <SignInFields />
          <ui.Field label="GitHub token" hint="For the code search. It is sent to GitHub alone.">
            <ui.PasswordInput name="github_token" autoComplete="new-password" />
          </ui.Field>
        </ui.Section>
        <ui.Section title="APIs">
          <ui.Field
            label={OPTION_LABELS['--api-value']}
            hint="Real values for parameters that the API's own lists do not give, one a line."
          >
            <ui.Textarea name="api_values" placeholder="orders.id=17" {...LINES} />
          </ui.Field>
        </ui.Section>
        <ui.Section title="Writes">
          <p className="text-muted text-sm">
            By default a scan only reads. It lists the requests that it withheld, and you can have them tested
            afterwards.
          </p>
          <WriteFields />
        </ui.Section>
        <ui.Section title="Callback listener">
          <p className="text-muted text-sm">
            Blind flaws such as SSRF show when the target calls the scan. Loopback targets need no address,
            nor does a server that was started with one. Only an admin can name another.
          </p>
          <div className="grid gap-3 sm:grid-cols-2">
            <ui.Field label={OPTION_LABELS['--callback']} hint="Where targets reach the machine that scans.">
              <ui.Input
                name="callback"
                placeholder="192.0.2.10:8800"
                className="font-mono"
                autoComplete="off"
              />
            </ui.Field>
            <ui.Field
              label={OPTION_LABELS['--callback-zone']}
              hint="Optional. It must be delegated to that machine."
            >
              <ui.Input
                name="callback_zone"
                placeholder="cb.example.com"
                className="font-mono"
                autoComplete="off"
              />
            </ui.Field>
          </div>
        </ui.Section>
        <ui.Section title="Rate and bounds">
          <div className="grid grid-cols-2 items-end gap-3 xl:grid-cols-3">
            {NUMBER_OPTIONS.map(({ name, label, usual }) => (
              <ui.Field key={name} label={label}>
                <ui.Input name={name} inputMode="decimal" placeholder={String(usual)} />
              </ui.Field>
            ))}
          </div>
          <ui.Field
            label={OPTION_LABELS['--skip-check']}
            hint="Their ids, as findings show them, with spaces between them."
          >
            <ui.Input
              name="skip_checks"
              placeholder="sql-injection missing-referrer-policy"
              className="font-mono"
            />
          </ui.Field>
          <ui.Checkbox
            name="all_templates"
            label={`${OPTION_LABELS['--all-templates']}, not only those of detected products`}
            className="mt-2"
          />
          <ui.Checkbox
            name="browser"
            defaultChecked
            label="Render pages, where the server has Chromium"
            className="mt-2"
          />
          <ui.Checkbox
            name="har"
            label={`${OPTION_LABELS['--har']} for the HAR file, and not only their headers`}
            className="mt-2"
          />
        </ui.Section>
      </div>
    </details>
  );
}
