/** One kind of command that a check must not run. */
interface Rule {
  programs: string[];
  /** Subcommands, each as its words. Without them, the program alone is enough. */
  subcommands?: string[];
  /** Narrows the rule by the arguments. */
  when?: (args: string[]) => boolean;
  harm: string;
}

const has = (pattern: RegExp) => (args: string[]) => args.some((arg) => pattern.test(arg));
const lacks = (pattern: RegExp) => (args: string[]) => !has(pattern)(args);

const isDryRun = has(/^--dry-?run(=(true|client|server))?$/i);
const PUBLISHES = 'publishes a package or a release';
const DEPLOYS = 'deploys';
const CHANGES_INFRASTRUCTURE = 'changes infrastructure';
const DISCARDS_WORK = 'discards uncommitted work';
const DESTROYS_DATA = 'destroys data';

const RULES: Rule[] = [
  {
    programs: ['npm', 'pnpm', 'yarn', 'bun'],
    subcommands: ['publish', 'unpublish', 'deprecate'],
    harm: PUBLISHES,
  },
  {
    programs: ['changeset', 'lerna', 'cargo', 'poetry', 'uv', 'jsr', 'vsce'],
    subcommands: ['publish'],
    harm: PUBLISHES,
  },
  {
    programs: ['nx'],
    subcommands: ['release'],
    when: lacks(/^(version|changelog|plan|plan:check|--skip-publish|-d)$/),
    harm: PUBLISHES,
  },
  { programs: ['semantic-release', 'release-it'], harm: PUBLISHES },
  { programs: ['twine'], subcommands: ['upload'], harm: PUBLISHES },
  { programs: ['mvn', 'mvnw'], when: has(/^(deploy|release:perform)$/), harm: PUBLISHES },
  { programs: ['gradle', 'gradlew'], when: has(/(^|:)publish$/), harm: PUBLISHES },
  {
    programs: ['gh'],
    subcommands: ['release create', 'release delete', 'repo delete', 'pr merge'],
    harm: PUBLISHES,
  },
  {
    programs: ['docker', 'podman'],
    subcommands: ['push', 'image push', 'compose push'],
    harm: 'pushes an image',
  },
  { programs: ['git'], subcommands: ['push'], harm: 'pushes commits' },
  { programs: ['git'], subcommands: ['reset'], when: has(/^--hard$/), harm: DISCARDS_WORK },
  { programs: ['git'], subcommands: ['clean'], when: lacks(/^-[a-z]*[nX]/), harm: DISCARDS_WORK },
  { programs: ['git'], subcommands: ['checkout'], when: has(/^(-f|--force|--|\.)$/), harm: DISCARDS_WORK },
  { programs: ['git'], subcommands: ['restore', 'stash drop', 'stash clear'], harm: DISCARDS_WORK },
  {
    programs: [
      'vercel',
      'netlify',
      'fly',
      'flyctl',
      'railway',
      'wrangler',
      'firebase',
      'serverless',
      'sls',
      'cdk',
      'sam',
    ],
    subcommands: ['deploy', 'up', 'publish', 'destroy', 'pages deploy'],
    harm: DEPLOYS,
  },
  { programs: ['vercel'], when: lacks(/^(build|dev|pull|env|link|whoami|--version|--help)$/), harm: DEPLOYS },
  {
    programs: ['kubectl'],
    subcommands: [
      'apply',
      'create',
      'delete',
      'replace',
      'patch',
      'scale',
      'drain',
      'rollout restart',
      'rollout undo',
      'rollout pause',
      'rollout resume',
    ],
    harm: 'changes a cluster',
  },
  {
    programs: ['helm'],
    subcommands: ['install', 'upgrade', 'uninstall', 'rollback'],
    harm: 'changes a cluster',
  },
  {
    programs: ['terraform', 'tofu', 'terragrunt'],
    subcommands: ['apply', 'destroy'],
    harm: CHANGES_INFRASTRUCTURE,
  },
  { programs: ['pulumi'], subcommands: ['up', 'destroy'], harm: CHANGES_INFRASTRUCTURE },
  {
    programs: ['docker', 'docker-compose'],
    subcommands: ['compose down', 'down'],
    when: has(/^(-v|--volumes)$/),
    harm: DESTROYS_DATA,
  },
  { programs: ['docker'], subcommands: ['volume rm', 'volume prune', 'system prune'], harm: DESTROYS_DATA },
  { programs: ['aws'], subcommands: ['s3 rm', 's3 rb'], harm: DESTROYS_DATA },
  { programs: ['dropdb', 'shred', 'mkfs'], harm: DESTROYS_DATA },
  {
    programs: ['prisma', 'drizzle-kit', 'supabase'],
    subcommands: ['migrate deploy', 'migrate reset', 'db push', 'db reset', 'push'],
    harm: 'changes a database',
  },
];

/** What a program would do with these arguments that a check must not, if anything. */
export function harmOf(program: string, args: string[]): string | undefined {
  if (isDryRun(args)) return undefined;
  return RULES.find(
    ({ programs, subcommands, when }) =>
      programs.includes(program) &&
      (when?.(args) ?? true) &&
      (subcommands?.some((subcommand) => startsWith(args, subcommand.split(' '))) ?? true),
  )?.harm;
}

function startsWith(args: string[], [word, ...rest]: string[]): boolean {
  return (
    word === undefined ||
    leadingOperands(args).some((at) => args[at] === word && startsWith(args.slice(at + 1), rest))
  );
}

/**
 * The positions at which the first operand may stand. We do not know which options take a value, so a
 * word that follows an option may be either, and the search goes on past it.
 */
export function leadingOperands(args: string[], isFiller: (at: number) => boolean = () => false): number[] {
  const positions = [];
  for (const [at, arg] of args.entries()) {
    if (arg.startsWith('-')) continue;
    positions.push(at);
    if (!/^-(?!-$)[^=]*$/.test(args[at - 1] ?? '') && !isFiller(at)) break;
  }
  return positions;
}
