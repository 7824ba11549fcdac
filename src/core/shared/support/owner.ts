import { userInfo } from 'node:os';

/** The name under which records list the owner of the data folder. */
export function ownerName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return 'owner';
  }
}
