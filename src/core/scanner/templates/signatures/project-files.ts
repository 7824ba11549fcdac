import { family } from './family.js';

export const PROJECT_FILES = family({
  severity: 'low',
  cwe: 538,
  remediation:
    'Publish only the built site, and leave the files of the project and its tools out of the web root.',
  firstBytes: 4096,
  topics: ['exposure'],
  signatures: {
    dockerfile: {
      title: 'Dockerfile exposed',
      risk: 'It shows how the site is built and where it is deployed.',
      paths: 'Dockerfile',
      patterns: ['(?m)^FROM\\s', '(?m)^(?:RUN|COPY|CMD|ENTRYPOINT)\\s'],
    },
    'gitlab-ci': {
      title: 'GitLab pipeline exposed',
      risk: 'It shows how the site is built and where it is deployed.',
      paths: '.gitlab-ci.yml',
      patterns: ['(?m)^(?:stages:|\\s+script:)'],
    },
    'travis-ci': {
      title: 'Travis CI configuration exposed',
      risk: 'It shows how the site is built and where it is deployed.',
      paths: '.travis.yml',
      patterns: ['(?m)^language:'],
    },
    circleci: {
      title: 'CircleCI configuration exposed',
      risk: 'It shows how the site is built and where it is deployed.',
      paths: '.circleci/config.yml',
      patterns: ['(?m)^version:', '(?m)^(?:jobs|workflows):'],
    },
    jenkinsfile: {
      title: 'Jenkins pipeline exposed',
      risk: 'It shows how the site is built and where it is deployed.',
      paths: 'Jenkinsfile',
      patterns: ['(?m)^\\s*(?:pipeline|node)\\s*[{(]', '\\bstage\\s*\\('],
    },
    'npm-manifest': {
      title: 'npm manifest exposed',
      risk: 'It gives the versions of the dependencies, and so their known flaws.',
      paths: 'package.json package-lock.json',
      patterns: ['^\\s*\\{', '"(?:dependencies|devDependencies|lockfileVersion)"\\s*:'],
    },
    'yarn-lock': {
      title: 'Yarn lock file exposed',
      risk: 'It gives the versions of the dependencies, and so their known flaws.',
      paths: 'yarn.lock',
      patterns: ['(?m)^(?:# yarn lockfile v1|__metadata:)'],
    },
    'composer-manifest': {
      title: 'Composer manifest exposed',
      risk: 'It gives the versions of the dependencies, and so their known flaws.',
      paths: 'composer.json composer.lock vendor/composer/installed.json',
      patterns: ['^\\s*[{\\[]', '"(?:require|content-hash|version_normalized)"\\s*:'],
    },
    gemfile: {
      title: 'Gemfile exposed',
      risk: 'It gives the versions of the dependencies, and so their known flaws.',
      paths: 'Gemfile.lock Gemfile',
      patterns: ['(?m)^(?:  specs:|gem [\'"])'],
    },
    'python-requirements': {
      title: 'Python requirements exposed',
      risk: 'It gives the versions of the dependencies, and so their known flaws.',
      paths: 'requirements.txt',
      patterns: ['(?m)^[A-Za-z][\\w.-]{1,30}[=>~]=\\d+\\.'],
    },
    'maven-project': {
      title: 'Maven project exposed',
      risk: 'It gives the versions of the dependencies, and so their known flaws.',
      paths: 'pom.xml',
      words: ['<modelVersion>', '<artifactId>'],
    },
    'ds-store': {
      title: '.DS_Store file exposed',
      risk: 'It lists the names in the folder, linked or not.',
      paths: '.DS_Store',
      patterns: ['^\\x00\\x00\\x00\\x01Bud1'],
    },
    'jetbrains-project': {
      title: 'JetBrains project exposed',
      risk: "It lists the project's files and servers.",
      paths: '.idea/workspace.xml .idea/modules.xml',
      words: ['<project version=', '<component name='],
    },
  },
});
