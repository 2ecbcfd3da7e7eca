/** Topics that only the user may decide, never an adviser, each with the pattern that detects it. */
const HUMAN_ONLY_TOPICS: [string, RegExp][] = [
  [
    'pushing or publishing',
    /\bgit push\b|\bforce[- ]push|\b(may|should|shall|can|could|ok|okay|me)( i| we| to)?( \w+){0,2} (push|publish|deploy|release)( (it|this|that|them|now|to|these|my|a new)\b| the (branch|package|changes?|commits?|site|app|image|tag|version|build|release|work|fix)\b|\?)|\b(open|create|merge|raise) (a|the) (pull request|pr)\b|\b(npm|cargo) publish\b|\b(deploy|push|publish|roll out)\w* (it |this )?to (prod|staging|origin|npm|pypi|github|main\b|the (remote|registry))/,
  ],
  [
    'spending money',
    /\b(buy|purchase|pay for|subscribe to|upgrade to) (a|an|the|more|some)( [\w-]+){0,2} (plan|tier|licen[cs]e|domain|credits?|subscription|seats?|instance|server|account|service)\b|\bpaid (plan|tier|account|api|service)\b|\bspend (\$|money)|\$\d+ ?(a |per |\/)(month|mo|year|hour)|\b(your|a real|the company) (credit )?card\b/,
  ],
  [
    'signing up',
    /\b(sign(ing)? up|register) (for|with|at) (?!an? (email|password))|\b(create|open|register) (a|an)( [\w-]+){1,2} account (for you|with|at|on)\b|\baccept (the|their) (terms|licen[cs]e)/,
  ],
  [
    'credentials',
    /\b(your|real|live|production|prod|actual)( [\w-]+){0,2} (api keys?|keys?|tokens?|passwords?|credentials|secrets?)\b|\b(need|give me|provide|share|send me|paste|what is|where is|where can i (find|get)|rotate|revoke)( [\w-]+){0,3} (api[ _-]?key|access token|secret key|password|credentials|client secret)\b(?! (field|rule|polic|length|hash|reset|form|column))/,
  ],
  [
    'contacting people',
    /\b(may|should|shall|can|me)( i| to)? (e-?mail|message|contact|notify|ping|text|write to|reach out to) (the|our|your|all|them|him|her)\b(?! (caller|listener|parent|subscriber|observer))|\b(may|should|shall|can) i (send|post) (a|an|the)( \w+)? (e-?mail|message|announcement|comment|invite)s? (to|on|in)\b|\b(file|open) an issue (with|upstream|on)\b/,
  ],
  [
    'a destructive step',
    /\b(drop|truncate|wipe|delete|erase|purge|reset|overwrite)( [\w'-]+){0,3} (database|db|tables?|buckets?|backups?|volumes?|cluster|branch(es)?|history|(user|customer|production|existing|live) (data|records|accounts|rows))\b|\brm -rf? [/~]|\breset --hard\b|\brewrite (the )?(git )?history\b/,
  ],
];

/** The user-only topic that a question or answer touches, or null. The adviser is told to defer these too. */
export function humanOnlyTopicIn(text: string): string | null {
  const words = text.toLowerCase().replace(/[`*_]/g, '').replace(/\s+/g, ' ');
  return HUMAN_ONLY_TOPICS.find(([, pattern]) => pattern.test(words))?.[0] ?? null;
}
