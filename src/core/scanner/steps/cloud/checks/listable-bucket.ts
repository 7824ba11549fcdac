import type { CheckInfo } from '../../../engine/check.js';

export const listableBucket: CheckInfo = {
  id: 'cloud-bucket-listable',
  title: 'Storage bucket can be listed by anyone',
  description:
    'Anyone can read the name of every object in the bucket, which leads to files that nothing links to.',
  severity: 'high',
  cwe: [548],
  remediation:
    'Take the right to list away from the public: Block Public Access in S3, no Storage Object Viewer role for allUsers in Google Cloud, an access level of "blob" or "private" in Azure. Then review what the bucket holds.',
  topics: ['cloud', 'exposure'],
  testsTopic: 'cloud',
};
