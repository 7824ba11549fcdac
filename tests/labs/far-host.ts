import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { inNamespace } from '../support/cli.js';
import { atEnd, scratchFolder } from '../support/resources.js';

/** It exists only in the namespaces that `farHost` makes. */
export const FAR_HOST = '10.77.0.2';

export const FAR_HOST_NEEDS = ['namespaces', 'nft', 'nsenter', 'python3'];

interface Link {
  /** The delay in each direction. */
  delayMs: number;
  /** The share of packets that is lost in each direction. */
  lossPercent?: number;
}

const FORWARD = `
  const net = require('net');
  const [folder, ...ports] = process.argv.slice(1);
  let left = ports.length;
  for (const port of ports) {
    net.createServer({ allowHalfOpen: true, noDelay: true }, (near) => {
      const lab = net.connect({ path: folder + '/' + port, allowHalfOpen: true });
      near.on('error', () => lab.destroy()).pipe(lab).on('error', () => near.destroy()).pipe(near);
    }).listen({ port: Number(port), backlog: 4096 }, () => --left || console.log('ready'));
  }`;

/**
 * For `through`: a network of the command's own, in which the labs on these loopback ports answer at `FAR_HOST`, across
 * a link that delays and loses packets. The far end reaches the labs through socket files.
 */
export async function farHost(ports: number[], { delayMs, lossPercent = 0 }: Link): Promise<string[]> {
  const folder = scratchFolder();
  for (const port of ports) {
    const bridge = createServer({ allowHalfOpen: true }, (far) => {
      const lab = connect({ port, host: '127.0.0.1', allowHalfOpen: true, noDelay: true });
      far
        .on('error', () => lab.destroy())
        .pipe(lab)
        .on('error', () => far.destroy())
        .pipe(far);
    }).listen({ path: join(folder, `${port}`), backlog: 4096 });
    await once(bridge, 'listening');
    atEnd(() => void bridge.close());
  }
  const lose = `nft 'add table ip link; add chain ip link in { type filter hook input priority 0; };
    add rule ip link in iifname != "lo" numgen random mod 100 < ${lossPercent} drop'`;
  const setUp = `
    ready=$(mktemp -u -p ${folder}); mkfifo $ready
    unshare -n sh -c "echo > $ready; exec sleep infinity" & far=$!
    read _ < $ready
    ip link add near gso_max_segs 1 type veth peer name left
    ip link add far gso_max_segs 1 netns $far type veth peer name right
    for end in near left right; do ip link set $end up; done
    ip address add 10.77.0.1/24 dev near
    echo 1 > /proc/sys/net/ipv4/conf/left/arp_ignore; echo 1 > /proc/sys/net/ipv4/conf/right/arp_ignore
    mount -t proc proc /proc
    inside="nsenter --net=/proc/$far/ns/net"
    $inside sh -c 'ip link set far up; ip address add ${FAR_HOST}/24 dev far'
    ${lossPercent > 0 ? `${lose}; $inside ${lose}` : ''}
    python3 ${resolve('tests/labs/slow-link.py')} left right ${delayMs} > $ready &
    read _ < $ready; rm $ready; mkfifo $ready
    $inside ${process.execPath} -e "${FORWARD}" ${folder} ${ports.join(' ')} > $ready &
    read _ < $ready`;
  return inNamespace(setUp, ['--mount']);
}
