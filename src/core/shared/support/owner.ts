import { userInfo } from 'node:os';

/** What records call whoever has opened the data folder. */
export function ownerName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return 'owner';
  }
}
