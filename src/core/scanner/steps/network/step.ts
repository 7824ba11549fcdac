import { originOf } from '../../../platform/net/host.js';
import type { Step, Task } from '../../engine/step.js';
import { signatureTask } from '../../templates/signature-task.js';
import * as checks from './checks/registry.js';
import type { ServicePlace } from './protocol-session.js';
import { examineDns } from './protocols/dns.js';
import { examineFtp, examineFtpSignIn } from './protocols/ftp.js';
import { examineImap, examinePop3, examineSmtp } from './protocols/mail.js';
import { examineMemcached } from './protocols/memcached.js';
import { examineMongodb } from './protocols/mongodb.js';
import { examinePostgres } from './protocols/postgresql.js';
import { examineRdp } from './protocols/rdp.js';
import { examineRedis } from './protocols/redis.js';
import { examineSmb } from './protocols/smb.js';
import { examineSsh } from './protocols/ssh.js';
import { examineTelnet } from './protocols/telnet.js';
import { examineVnc } from './protocols/vnc.js';
import { serviceTask } from './service-task.js';

/** By the service's name in the port scan. */
const TASKS = new Map<string, Task<ServicePlace>>([
  ['redis', serviceTask('redis', checks.REDIS_CHECKS, examineRedis)],
  ['mongodb', serviceTask('mongodb', checks.MONGODB_CHECKS, examineMongodb)],
  ['memcached', serviceTask('memcached', checks.MEMCACHED_CHECKS, examineMemcached)],
  ['postgresql', serviceTask('postgresql', checks.POSTGRESQL_CHECKS, examinePostgres)],
  ['ftp', serviceTask('ftp', checks.FTP_CHECKS, examineFtp)],
  ['ssh', serviceTask('ssh', checks.SSH_CHECKS, examineSsh)],
  ['smb', serviceTask('smb', checks.SMB_CHECKS, examineSmb)],
  ['rdp', serviceTask('rdp', checks.RDP_CHECKS, examineRdp)],
  ['vnc', serviceTask('vnc', checks.VNC_CHECKS, examineVnc)],
  ['dns', serviceTask('dns', checks.DNS_CHECKS, examineDns)],
]);

/** For services that do not begin with TLS. */
const SIGN_IN_TASKS = new Map<string, Task<ServicePlace>>([
  ['ftp', serviceTask('ftp-sign-in', checks.SIGN_IN_CHECKS, examineFtpSignIn)],
  ['smtp', serviceTask('smtp', checks.SIGN_IN_CHECKS, examineSmtp)],
  ['imap', serviceTask('imap', checks.SIGN_IN_CHECKS, examineImap)],
  ['pop3', serviceTask('pop3', checks.SIGN_IN_CHECKS, examinePop3)],
  ['telnet', serviceTask('telnet', checks.SIGN_IN_CHECKS, examineTelnet)],
]);

const elasticsearchTask = signatureTask('network_penetration', 'elasticsearch');

export const networkPenetration: Step = {
  id: 'network_penetration',
  tasks: [...TASKS.values(), ...SIGN_IN_TASKS.values(), elasticsearchTask],
  needs: ['port_scan'],
  produces: () => ['technology'],
  consumes: () => ['port'],
  ignoresSignIn: true,
  nothingToDo: 'The port scan found no service that this step has checks for',
  start() {},

  onObservation({ kind, data }, work) {
    if (kind !== 'port') return;
    const { host, port, service, tls } = data;
    if (service === 'http' || service === 'https')
      work.enqueue(elasticsearchTask, { origin: originOf(service, host, port) });
    const tasks = [
      TASKS.get(service === 'ftps' ? 'ftp' : service),
      tls ? undefined : SIGN_IN_TASKS.get(service),
    ];
    for (const task of tasks) if (task) work.enqueue(task, { host, port, tls });
  },
};
