import type { ReactNode } from 'react';
import { OPTION_LABELS } from '../../../core/shared/catalogue/dashboard-wording.js';
import type { ProfileOptions } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

/** The fields that say what a scan may change. `writesIn` reads them. */
export function WriteFields({ before = {} }: { before?: ProfileOptions }): ReactNode {
  return (
    <>
      <ui.Field
        label={OPTION_LABELS['--submit']}
        hint="One a line, with * for anything. Their forms and action links are sent with test values, which changes data."
      >
        <ui.Textarea
          name="submit"
          placeholder="/contact"
          rows={2}
          spellCheck={false}
          className="font-mono"
          defaultValue={before.submit?.join('\n')}
        />
      </ui.Field>
      <ui.Checkbox
        name="allow_writes"
        label={OPTION_LABELS['--allow-writes']}
        hint="Every form and action link, and PUT, PATCH and DELETE. Use it on a copy that you can throw away."
        defaultChecked={before.allow_writes}
      />
      <ui.Checkbox
        name="forms"
        label="Send forms"
        hint="Searches, and the forms allowed above. Turned off, no form is sent at all, but allowed action links are."
        defaultChecked={before.forms ?? true}
      />
    </>
  );
}
