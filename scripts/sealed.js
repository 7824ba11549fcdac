// Runs a command in a network namespace that holds only its own loopback, and not as root.
// Whatever a test scans there, it cannot reach another host or a port that this machine has open.
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from './checkout.js';

process.env.SEAL_WAS_TRIED = '1';

const NOBODY = 65534;
// Temporary files in memory spare the tests the waits for the disk. Benchmarks must not be spared them.
const isInMemory = process.argv[2] === '--in-memory';
const isRoot = process.getuid?.() === 0;
const namespaces = [...(isRoot ? [] : ['--user', '--map-root-user']), '--net', '--mount'];

// The checkout and Node are mounted anew, since root's own folders are closed to the user that runs the tests.
const ENTER = `
  set -e
  PATH="$PATH:/usr/sbin:/sbin"
  ip link set lo up
  { echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start; } 2>/dev/null || true
  if [ -n "$IN_MEMORY" ]; then mount -t tmpfs tmpfs "$TMPDIR"; fi
  if [ -n "$MOUNTS" ]; then
    mount --bind . "$MOUNTS/checkout"
    touch "$MOUNTS/node" && mount --bind "$NODE" "$MOUNTS/node"
    cd "$MOUNTS/checkout"
    PATH="$MOUNTS:$PATH"
    if [ -n "$PARAPET_SAMPLES" ]; then
      mount --bind "$PARAPET_SAMPLES" "$MOUNTS/samples"
      export PARAPET_SAMPLES="$MOUNTS/samples"
    fi
  fi
  exec "$@"`;

const asOrdinaryUser = isRoot
  ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups']
  : ['unshare', '--user', `--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`];

function runSealed(command, stdio) {
  const scratch = mkdtempSync(join(tmpdir(), 'parapet-'));
  const [mounts, temporary] = [join(scratch, 'mounts'), join(scratch, 'tmp')];
  const mountPoints = ['checkout', 'samples'].map((name) => join(mounts, name));
  for (const folder of [...mountPoints, temporary]) mkdirSync(folder, { recursive: true });
  if (isRoot) for (const folder of [scratch, mounts]) chmodSync(folder, 0o755);
  chmodSync(temporary, 0o1777);

  const env = { ...process.env, PARAPET_SEALED: '1', NODE: process.execPath, MOUNTS: isRoot ? mounts : '' };
  const args = [...namespaces, 'sh', '-c', ENTER, 'sh', ...asOrdinaryUser, ...command];
  const { status } = spawnSync('unshare', args, {
    cwd: root,
    stdio,
    env: { ...env, HOME: temporary, TMPDIR: temporary, IN_MEMORY: isInMemory ? '1' : '' },
  });
  // These fail, and so stop the removal below, if anything were still mounted on them.
  for (const folder of mountPoints) rmdirSync(folder);
  rmSync(scratch, { recursive: true, force: true });
  return status ?? 1;
}

// Ctrl-C is the command's to handle; this process stays to clean up.
process.on('SIGINT', () => {});

const command = process.argv.slice(isInMemory ? 3 : 2);
if (runSealed(['true'], 'ignore') === 0) {
  process.exitCode = runSealed(command, 'inherit');
} else if (process.env.CI) {
  console.error(
    'In CI the network must be sealed, which needs unshare, setpriv and ip, and the right to use them.',
  );
  process.exitCode = 1;
} else {
  console.error(
    'Note: no network namespace is available here, so this runs on the loopback of this machine.',
  );
  process.exitCode = spawnSync(command[0], command.slice(1), { cwd: root, stdio: 'inherit' }).status ?? 1;
}
