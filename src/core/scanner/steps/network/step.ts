import { originOf } from '../../../platform/net/host.js';
import type { Step, Task } from '../../engine/step.js';
import { signatureTask } from '../../templates/signature-task.js';
import { anonymousFtp } from './checks/anonymous-ftp.js';
import { clearTextSignIn } from './checks/clear-text-sign-in.js';
import { openMemcached } from './checks/open-memcached.js';
import { openMongodb } from './checks/open-mongodb.js';
import { openPostgresql } from './checks/open-postgresql.js';
import { openRecursion } from './checks/open-recursion.js';
import { openRedis } from './checks/open-redis.js';
import { openVnc } from './checks/open-vnc.js';
import { rdpWithoutNla } from './checks/rdp-without-nla.js';
import { smbSigning } from './checks/smb-signing.js';
import { smbVersion1 } from './checks/smb-version-1.js';
import { sshVersion1 } from './checks/ssh-version-1.js';
import { sshWeakAlgorithms } from './checks/ssh-weak-algorithms.js';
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
  ['redis', serviceTask('redis', [openRedis], examineRedis)],
  ['mongodb', serviceTask('mongodb', [openMongodb], examineMongodb)],
  ['memcached', serviceTask('memcached', [openMemcached], examineMemcached)],
  ['postgresql', serviceTask('postgresql', [openPostgresql, clearTextSignIn], examinePostgres)],
  ['ftp', serviceTask('ftp', [anonymousFtp], examineFtp)],
  ['ssh', serviceTask('ssh', [sshWeakAlgorithms, sshVersion1], examineSsh)],
  ['smb', serviceTask('smb', [smbVersion1, smbSigning], examineSmb)],
  ['rdp', serviceTask('rdp', [rdpWithoutNla], examineRdp)],
  ['vnc', serviceTask('vnc', [openVnc], examineVnc)],
  ['dns', serviceTask('dns', [openRecursion], examineDns)],
]);

/** For services that do not begin with TLS. */
const SIGN_IN_TASKS = new Map<string, Task<ServicePlace>>([
  ['ftp', serviceTask('ftp-sign-in', [clearTextSignIn], examineFtpSignIn)],
  ['smtp', serviceTask('smtp', [clearTextSignIn], examineSmtp)],
  ['imap', serviceTask('imap', [clearTextSignIn], examineImap)],
  ['pop3', serviceTask('pop3', [clearTextSignIn], examinePop3)],
  ['telnet', serviceTask('telnet', [clearTextSignIn], examineTelnet)],
]);

const elasticsearchTask = signatureTask('network_penetration', 'elasticsearch', 'exposed-elasticsearch');

export const networkPenetration: Step = {
  id: 'network_penetration',
  tasks: [...TASKS.values(), ...SIGN_IN_TASKS.values(), elasticsearchTask],
  needs: ['port_scan'],
  produces: () => ['technology'],
  consumes: () => ['port'],
  ignoresSignIn: true,
  nothingToDo: 'No port scan found a service that it has checks for',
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
