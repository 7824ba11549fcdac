import type { Schedule } from '../../shared/contracts/schedule.js';
import type { Json, Sealed, Timestamp } from './columns.js';

export interface ProfileRow {
  id: string;
  project_id: string;
  name: string;
  options: Json;
  created_at: Timestamp;
}

export interface ProfileCredentialsRow {
  profile_id: string;
  /** Who gave them, and alone may use them. */
  user_id: string;
  origin: string;
  /** Which there are, so that a listing needs no key. */
  kinds: Json;
  credentials: Sealed;
}

export interface ScheduleRow
  extends Pick<
    Schedule,
    | 'id'
    | 'profile_id'
    | 'name'
    | 'cron'
    | 'timezone'
    | 'next_run_at'
    | 'last_run_at'
    | 'last_scan_id'
    | 'note'
    | 'created_at'
  > {
  project_id: string;
  /** Who last saved it, and whose rights it runs with. */
  user_id: string | null;
  hours: Json;
  /** Redacted. If that changed any, `sealed_targets` has them all whole. */
  targets: Json;
  sealed_targets: Sealed | null;
  tags: Json;
}

export interface ScheduleTables {
  scan_profiles: ProfileRow;
  profile_credentials: ProfileCredentialsRow;
  schedules: ScheduleRow;
}
