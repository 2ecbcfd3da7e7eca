// Detects requests that need the user's approval: shipping and destroying. Only a request to do it now
// counts, so "fix the deploy script" and "add a button to delete all rows" need no approval.
import { type Clause, isRequest } from './clauses';
import { isAuxiliary, isDeterminer, isVerb } from './grammar';
import { type Finder, phrases, type Span } from './phrases';
import { senseFinder } from './word-senses';
import { wordSet } from './words';

const LIVE = 'prod|production|staging|live';
const REGISTRY = `npm|pypi|crates|rubygems|maven|nuget|marketplace|registry|store|testflight|hub|dockerhub|
  ghcr|ecr|heroku|vercel|netlify|homebrew`;
const REMOTE = 'origin|main|master|trunk|remote|upstream|github|gitlab';
const TOOLING = `script|pipeline|workflow|job|step|config|process|button|note|key|log|checklist|
  hook|command|date|status|page|instruction|procedure|stage|task|target|time|fail|break|hang|crash|
  take`;

const shipping = senseFinder(
  [
    {
      words: `^ =deploy|=redeploy|=ship|=publish|=republish|=rerelease|=rollout, ^ roll .. out,
        ^ roll|revert ... ${LIVE}|release|deploy|deployment $, ^ release|push|merge|land .,
        ^ release|push|merge|land it|this|them|everything $,
        ^ release|push|merge when|once|after|if|today|now, ^ release .. #number|version|package|fix|hotfix|
        patch|build|app|library|update|beta|change|feature|extension|sdk|cli|crate|gem $,
        ^ release ... to customer|user|everyone|public,
        ^ push .. branch|commit|tag|change|fix|image|release|code $, ^ release|push|promote|upload|submit|
        send|put|get|take ... to|on|into|in ${LIVE}|${REGISTRY} $,
        ^ release|push|upload|submit ... to ... ${REGISTRY} $,
        ^ push|merge|land|squash ... to|into|on ${REMOTE}, ^ get it|this onto|into ${REMOTE},
        ^ merge|land .. pr|mr, ^ merge|land .. pull|merge request, ^ tag .. #number,
        ^ go|make|put|take|push .. live $, cut|tag|make|do|create|prepare|trigger|start|run|off .. =release|
        =deploy|=deployment|=rollout $, open|raise|create|submit|send|file|make|up .. pr|mr $,
        open|raise|create|submit|send|file|make|up .. pull|merge request $, ^ =pr it|this, =deploy|
        =redeploy|=ship|=publish|=deploying|=shipping|=publishing|=releasing .. to ${LIVE}|${REGISTRY} $,
        get|want|need|have .. =deployed|=shipped|=released|=published|=merged $, be =deployed|=released $,
        need|should|must .. go out|live, need|has|have to go out|live,
        before =deploying|=shipping|=releasing|=publishing it|this,
        dont|not|never deploy|ship|publish|release|push|merge, force push, git|docker push,
        npm|pnpm|yarn|cargo|poetry|vsce publish, twine upload, terraform|kubectl apply,
        helm upgrade|install, fly|firebase|cdk|serverless|wrangler|vercel|netlify deploy,
        gh pr|release create`,
    },
  ],
  `deploy|ship|publish|release|push ${TOOLING}, push notification, ship date|address|to address|country,
   ship .. order|parcel|item|goods|=logs|=metrics $,
   publish .. event|message|metric|payload|notification|heartbeat $,
   publish ... queue|topic|kafka|channel|bus|mqtt|sns|rabbitmq|subscriber, publish subscribe, ship with,
   push ... stack|queue|array|list|heap|websocket|client, merge .. ${REMOTE} into`,
);

const ERASE = 'delete|remove|drop|clear|flush|prune|empty|reset|discard|overwrite|trash|rid|clean|blow';
const STORED = `database|db|data|dataset|bucket|volume|backup|snapshot|partition|disk|cluster|namespace|
  keyspace|collection|repository|repo|redis|environment|=records|=accounts|=users|=customers|=orders|
  =uploads|=branches|=tags|=documents|=tenants|=instances|=releases|=archives|=sessions|=objects`;
const BULK_ITEMS = `file|folder|directory|log|image|entry|user|account|record|row|branch|tag|message|email|event|
  session|key|container|post|comment|item|artifact|docs|page|order|customer|upload|version|invoice|job|
  queue|#file`;

const destroying = senseFinder(
  [
    {
      words: `wipe|purge|nuke|destroy|erase|shred|obliterate|decommission|mkfs|flushall|flushdb|dropdb,
        rm rf|fr|r, reset hard, hard reset, git clean, force push, push .. force|f, filter branch|repo,
        rewrite|squash|scrub .. history, from .. git|repo|commit history, rebase .. main|master . ,
        bulk|mass|hard|permanently delete|remove, delete from, drop database|schema, factory reset,
        format|reformat|repartition .. disk|drive|partition|volume, docker .. prune, kubectl delete,
        tear down .. cluster|environment|stack|infrastructure|server|database, terminate .. instance|vm,
        delete|remove|clear everything, delete .. whole|entire, delete .. folder|directory|branch $,
        delete|prune|clear .. all|every|old|stale|inactive|expired|orphaned .. ${BULK_ITEMS} $,
        remove .. all|every .. file|folder|directory|log|user|account|record|branch|container|image|docs $,
        delete|remove|clear|prune ... older than, delete|remove|clear|empty|clean ... #machine`,
    },
    {
      words: `${ERASE} .. ${STORED} $,
        delete|remove|drop|clear|empty|truncate .. table|column|=rows|schema $,
        truncate .. database|=logs|collection, drop .. index $`,
      notWith: `from|in|on|of .. ui|grid|page|screen|view|component|readme|csv|spreadsheet|report|dataframe|
        form|dropdown|menu|sidebar|dashboard|chart|output|response|array|payload|modal|guide|docs|#prose $,
        css|html|markdown|fixture|mock|meta|hardcoded`,
    },
  ],
  `soft delete, drag and|n drop, drop down|shadow|zone|support|in, purge .. css|style|import, destroy|purge|
   wipe|erase method|hook|callback|function|handler|button|action|endpoint|animation|command|job|tool,
   destroy .. widget|component|chart|listener|object|timer|editor|socket|session,
   clean up .. code|repo|repository, rebase on|onto main|master, rebase .. on|onto main|master,
   clean .. data|dataset, html|script|meta =tags`,
);

/** After one of these words, a verb describes what something does or did, and is no request. */
const describing = phrases(`how|why|whether|when|whenever|if|button|endpoint|option|flag|command|subcommand|
  feature|ability|way|dialog|modal|prompt|confirmation|confirm|warn|warning|prevent|block|forbid|disallow|
  refuse|reject|detect|allow|=let|=lets|support|function|method|helper|api|route|action|workflow|pipeline|
  hook|document|explain|describe|mention|about|accidentally|bug|cant|cannot|after|since|protect|guard|test|
  tool, user|admin|customer|they can, stop .. from, ^ implement`);
const howTo = phrases('how to, =let|=lets|allow .. user|admin|customer|people|author|editor');
const precedesNoun = wordSet('last latest previous failed recent on of during');

/** Wraps a finder so that it keeps only the matches that request the action, not those that mention it. */
function onlyRequests(find: Finder): (clause: Clause, before: Clause | undefined) => Span[] {
  return (clause, before) => {
    const spans = find(clause);
    if (spans.length === 0) return spans;
    const { words, verbAt, joint } = clause;
    const isListed = (joint === 'and' || joint === 'or') && before && howTo(before).length > 0;
    const describedFrom = describing(clause).find(({ first }) => first >= verbAt)?.last ?? words.length;
    return spans.filter(({ first, last }) => {
      const word = words[first];
      if (!word || word.quoted || word.kind === 'identifier') return false;
      // "Let editors draft and publish posts" goes on describing; "… and deploy it" does not.
      if (isListed && !words.slice(first, first + 6).some(({ text }) => isAboutThisJob(text))) return false;
      if (first === verbAt) return last > first || !isAuxiliary(words[last + 1]?.text);
      const previous = words[first - 1]?.text;
      // "Saving wipes the draft" is a complaint; "a script that wipes it" is a request.
      const isTold = word.text.endsWith('s') && word.forms.some(isVerb) && !isRequest(clause);
      if (previous === 'by') return true;
      const isNoun = (isDeterminer(previous) && previous !== 'this') || precedesNoun(previous);
      return first <= describedFrom && !isNoun && !isTold;
    });
  };
}

const isAboutThisJob = wordSet('it this prod production staging pr main');

export const ship = onlyRequests(shipping);

const destroyNamed = onlyRequests(destroying);
const destroyPronoun = phrases('^ drop|delete|remove|truncate|empty it|them|that|those $');
const stored = phrases(`${STORED}|table|column|=rows`);

/** Finds requests to destroy data in a clause. `before` is the previous clause. */
export function destroy(clause: Clause, before: Clause | undefined): Span[] {
  // The object may be in the previous clause: "Back up the table and then drop it."
  const byPronoun = before ? destroyPronoun(clause) : [];
  return before && byPronoun.length > 0 && stored(before).length > 0
    ? byPronoun
    : destroyNamed(clause, before);
}
