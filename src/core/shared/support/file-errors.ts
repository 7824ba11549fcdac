import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, messageOf, ParapetError } from './errors.js';

/** By the system's code: what is wrong, and what to do about it. */
const PROBLEMS = new Map([
  ['ENOENT', 'there is no such file or folder. Check the path'],
  ['ENOTDIR', 'a part of its path is no folder. Check the path'],
  ['EEXIST', 'it exists already. Move it away first'],
  ['EISDIR', 'it is a folder. Name a file'],
  ['EACCES', 'permission is denied. Check who may use it and its folder'],
  ['EROFS', 'the disk is read-only. Choose another place'],
  ['ENOSPC', 'the disk is full. Free some space'],
]);

export function knownFileProblem(error: unknown): string | undefined {
  return PROBLEMS.get(codeOf(error) ?? '');
}

export function cannotRead(name: string, error: unknown): ParapetError {
  return new ParapetError(`${name} cannot be read: ${knownFileProblem(error) ?? messageOf(error)}.`);
}

export function cannotWrite(name: string, error: unknown): ParapetError {
  return new ParapetError(`${name} cannot be written: ${knownFileProblem(error) ?? messageOf(error)}.`);
}

export function assertWritable(path: string, mayBeFolder = false): void {
  try {
    if (!mayBeFolder && existsSync(path) && statSync(path).isDirectory())
      throw new Error('it is a folder. Name a file');
    accessSync(existsSync(path) ? path : `${dirname(path)}/`, constants.W_OK);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}
