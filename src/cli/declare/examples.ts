import type { Command } from 'commander';

// biome-ignore format: one example a line
/** For each command, by its words: what follows `parapet`, and after `#` what it does. */
export const EXAMPLES: Record<string, readonly string[]> = {
  '': [
    'demo  # scan a harmless practice site',
    'scan http://localhost:3000',
    'dashboard',
    'scan --help  # every command has its own',
  ],
  scan: [
    'scan http://localhost:3000',
    'scan http://localhost:3000 --submit /contact  # also test that form',
    'scan 10.0.0.0/24 -p 22,80,443 -o network.html',
    'scan example.com --scope "*.example.com" --authorized',
    'scan -l hosts.txt --type vuln --rate 20 --detach',
    'scan "$URL" --baseline main.json --fail-on medium -o scan.sarif',
  ],
  scans: ['scans list', 'scans show', 'scans diff'],
  'scans list': ['scans list --all', 'scans list --deleted -f json'],
  'scans show': ['scans show  # the latest', 'scans show 7k2m -o report.pdf'],
  'scans watch': ['scans watch', 'scans watch 7k2m -f jsonl'],
  'scans diff': ['scans diff  # the latest against the one before', 'scans diff 7k2m 9xq4'],
  'scans resume': ['scans resume', 'scans resume 7k2m --max-time 600'],
  'scans add-steps': ['scans add-steps 7k2m xss_scan vuln_scan'],
  'scans withheld': ['scans withheld  # of the latest', 'scans withheld 7k2m -f csv'],
  'scans allow': ['scans allow 7k2m 5d1c09be41a7 83f2a7c4d20e', 'scans allow 7k2m --submit /contact'],
  'scans cancel': ['scans cancel 7k2m'],
  'scans delete': ['scans delete 7k2m 9xq4 --yes'],
  'scans restore': ['scans restore 7k2m'],
  findings: ['findings list', 'findings show 3fa9', 'findings set 3fa9 --status investigating'],
  'findings list': ['findings list --severity critical,high', 'findings list --overdue -f csv'],
  'findings show': ['findings show 3fa9', 'findings show 3fa9 --save-attachments proof/'],
  'findings set': [
    'findings set 3fa9 8c1d --assignee "Web team"',
    'findings set 3fa9 --status false_positive --reason "Test data"',
  ],
  'findings add': ['findings add --title "Weak reset" --severity high --location app.test'],
  retest: ['retest 3fa9  # exits with 0 if fixed, 2 if still there', 'retest --all -o retest.pdf'],
  report: ['report --client "Acme Ltd" -o report.pdf  # the whole project', 'report 7k2m -f sarif'],
  import: ['import nessus.csv zap.json', 'import trivy.json --complete  # closes what it no longer lists'],
  assets: ['assets list', 'assets import estate.csv'],
  'assets list': ['assets list --tag prod --unscanned 30', 'assets list --risk critical -f json'],
  'assets add': ['assets add db.corp.example --tag prod --criticality critical'],
  'assets import': ['assets import estate.csv --tag dmz'],
  compliance: ['compliance', 'compliance pci-dss', 'compliance snapshot -o q4.pdf'],
  'compliance status': ['compliance status -f json', 'compliance status soc2'],
  'compliance attest': ['compliance attest soc2 CC1.1 --status compliant --statement "Signed"'],
  'compliance snapshot': ['compliance snapshot -o q4.pdf -o q4.csv'],
  'compliance snapshots': ['compliance snapshots'],
  'compliance report': ['compliance report 5h8w2k9d0m3t -o q3.html'],
  'compliance pack': ['compliance pack audit.zip --from 2026-01-01 --to 2026-06-30'],
  feeds: ['feeds status', 'feeds update'],
  'feeds status': ['feeds status'],
  'feeds update': ['feeds update', 'feeds update kev epss'],
  'feeds import': ['feeds import known_exploited_vulnerabilities.json', 'feeds import ./nuclei-templates'],
  'feeds skipped': ['feeds skipped'],
  projects: ['projects create acme --client "Acme Ltd"', 'scan 10.0.0.0/24 --project acme'],
  'projects list': ['projects list'],
  'projects create': ['projects create acme --allow 10.0.0.0/16 --hours "Mon-Fri 09:00-17:00"'],
  'projects set': ['projects set acme --due high=14', 'projects set acme --worker dmz'],
  'projects export': ['projects export acme -o acme.zip'],
  'projects purge': ['projects purge acme'],
  dashboard: [
    'dashboard',
    'dashboard --url https://parapet.example.com --trust-proxy 127.0.0.1',
  ],
  worker: ['worker', 'worker --label dmz --slots 8'],
  workers: ['workers'],
  connector: ['connector --server https://parapet.example.com --enrol "$TOKEN"', 'connector  # from then on'],
  login: ['login https://parapet.example.com', 'login "$LINK"  # one that an admin gave you'],
  logout: ['logout'],
  whoami: ['whoami'],
  token: ['token create ci', 'token list'],
  'token create': ['token create ci --expires 30', 'token create prometheus --scope metrics'],
  'token list': ['token list'],
  'token revoke': ['token revoke ci'],
  users: ['users add colleague@example.com', 'users list'],
  'users list': ['users list --role admin'],
  'users add': ['users add colleague@example.com --tier Professional'],
  'users set': ['users set colleague@example.com --role moderator'],
  'users link': ['users link owner', 'users link colleague@example.com'],
  'users delete': ['users delete colleague@example.com'],
  audit: ['audit --action user', 'audit --actor colleague@example.com -f csv'],
  config: ['config list', 'config set rate 20'],
  'config list': ['config list'],
  'config get': ['config get rate'],
  'config set': ['config set rate 20', 'config set allow_list 10.0.0.0/16 "*.example.com"'],
  'config unset': ['config unset rate'],
  'config path': ['config path'],
  backup: ['backup all.backup', 'backup nightly.backup --force --no-key'],
  restore: ['restore all.backup', 'restore all.backup --force  # in place of the present data'],
  steps: ['steps'],
  demo: ['demo', 'demo -o demo.html', 'demo --serve'],
  doctor: ['doctor'],
  completion: [
    'completion bash > ~/.local/share/bash-completion/completions/parapet',
    'completion zsh > "$fpath[1]/_parapet"',
    'completion fish > ~/.config/fish/completions/parapet.fish',
  ],
};

/** The command with all those below it that help shows, each under its words. */
export function commandsOf(command: Command, words: string[] = []): [string, Command][] {
  const below = command
    .createHelp()
    .visibleCommands(command)
    .filter((each) => each.name() !== 'help');
  return [[words.join(' '), command], ...below.flatMap((each) => commandsOf(each, [...words, each.name()]))];
}

export function addExamples(program: Command): void {
  for (const [words, command] of commandsOf(program))
    command.addHelpText('after', () =>
      ['\nExamples:', ...(EXAMPLES[words] ?? []).map((line) => `  parapet ${line}`)].join('\n'),
    );
}
