// Decides whether a task is documentation, system administration or code. In doubt it is code, which gets the
// most reviews.
import { type Clause, isRequest } from './clauses';
import { isPreposition, isSubordinator } from './grammar';
import { phrases, type Span } from './phrases';
import { ui } from './risk-areas';
import { senseFinder } from './word-senses';

const DOCUMENT = `docs|doc|documentation|readme|changelog|guide|tutorial|handbook|runbook|faq|wiki|
  docstring|jsdoc|javadoc|manpage|howto|walkthrough|glossary|adr|quickstart|=contributing|=instructions|
  postmortem|#prose`;
const PART =
  'page|section|entry|example|link|file|folder|directory|site|table|intro|heading|chapter|update|typo';

const documents = senseFinder(
  [
    {
      words: `${DOCUMENT}, release|upgrade|migration note, man page, blog post, the|user|reference manual $,
        api reference, code|inline|doc comment, getting started, code of conduct, decision record`,
    },
  ],
  `${DOCUMENT} generator|parser|builder|renderer|endpoint|command|script|plugin|component|tool|linter|build|
   viewer|editor|service|api|widget|modal|overlay|feature|pipeline|search|generation|button|field,
   ^ apply|follow|enforce|use|adopt .. ${DOCUMENT}, google doc, tour guide,
   cpu|assembly|delivery|shipping|payment =instructions,
   generate|parse|render .. ${DOCUMENT} from|automatically`,
);
const writingVerb =
  phrases(`^ document|proofread|reword|rephrase|copyedit, ^ explain|describe how|why|what|the,
  ^ write up, ^ add|write|update|improve .. =comments to|in|on|explaining`);
const spellingMistakes = phrases(
  'typo|misspelling|misspelt|misspelled|spelling|grammatical, fix|correct .. grammar|wording',
);
const placedInDocument = phrases(`in|to|from|into|of|throughout|across|under .. ${DOCUMENT} $,
  in|to|from|into .. ${DOCUMENT} ${PART}, in|to|into .. release note`);
const placedInProgram = phrases(
  'link|button|icon in|on|to .. navbar|menu|toolbar|footer|app|ui|screen|dialog',
);
const codeVerb = phrases(
  '^ implement|refactor|build|integrate|debug|optimize|optimise|generate|parse|render',
);
const citing = phrases(
  '=described|=documented|=specified|=shown|=explained|=outlined|according|per|match|follow',
);
const codeThing =
  phrases(`variable|function|method|class|identifier|constant|regex|query|column|endpoint|flag|
  key|crash|exception|#source, error|log message`);

/** The words that make a clause a documentation task, if any. Merely citing a document does not count. */
export function writingIn(clause: Clause): Span | undefined {
  const [verb] = writingVerb(clause);
  if (verb && isRequest(clause)) return verb;
  const named = documents(clause);
  const [slip] = spellingMistakes(clause);
  if (named.length === 0) {
    if (!slip || ui(clause).length > 0) return undefined;
    const isComment = clause.words.some((word) => word.forms.includes('comment'));
    return isComment || codeThing(clause).length === 0 ? slip : undefined;
  }
  if (codeVerb(clause).length > 0 || placedInProgram(clause).length > 0) return undefined;
  const { words, verbAt } = clause;
  const placeOf = (test: (text: string) => boolean): number => {
    const found = words.findIndex((word, at) => at > verbAt && test(word.text));
    return found < 0 ? words.length : found;
  };
  const objectEnd = placeOf((text) => isPreposition(text) || isSubordinator(text));
  const object = named.find(({ first }) => first < objectEnd);
  if (object) return object;
  const mainEnd = Math.min(citing(clause)[0]?.first ?? words.length, placeOf(isSideRemark));
  const place = placedInDocument(clause).findLast(({ first }) => first < mainEnd);
  return place ? named.find(({ last }) => last > place.first) : slip;
}

function isSideRemark(text: string): boolean {
  return text === 'when' || text === 'because' || text === 'so' || text === 'as' || text === 'like';
}

/** Requests that only follow up on the main one: "… and commit it", "… and add an example". */
const followUp = phrases(`^ commit|push|check|verify|review|run|tag|keep|leave|mention|note|clarify|explain|
  describe|polish|translate|proofread|bump|rebase|squash, ^ add|fix|update|remove|drop|delete|correct|
  improve|rewrite|tidy|replace|show|cover|simplify|split|move .. example|link|section|paragraph|screenshot|
  diagram|heading|sentence|note|wording|badge|intro|introduction|contents|step|snippet|formatting|it|them|
  one|that|this $, ^ make|get it|them`);

export function isFollowUp(clause: Clause): boolean {
  return followUp(clause).length > 0;
}

const MACHINE = `server|host|machine|box|vm|vps|droplet|node|laptop|workstation|nas|router|instance|bastion|
  homelab|pi|runner|cluster|ubuntu|debian|fedora|centos`;
const DAEMON = `service|daemon|postgres|postgresql|mysql|mariadb|redis|docker|mongodb|elasticsearch|
  rabbitmq|grafana|prometheus|jenkins`;

export const administration = senseFinder(
  [
    {
      words: `systemd|systemctl|journalctl|journald|launchd|crontab|logrotate|nginx|apache|apache2|httpd|
        caddy|haproxy|traefik|iptables|nftables|ufw|firewall|firewalld|fail2ban|sshd|sudoers|selinux|
        apparmor|sysctl|fstab|grub|lvm|zfs|raid|certbot|letsencrypt|wireguard|openvpn|tailscale|dnsmasq|
        postfix|samba|nfs|ntp|dhcp|vlan|apt|dnf|yum|pacman|reboot|mkfs|proxmox|cron|cronjob|#machine,
        lets encrypt, brew install|upgrade, reverse proxy, load balancer, swap file|space|partition,
        disk space, dns|mx|cname|txt record|zone, static ip, port forward, open|close|block .. port,
        kernel module|update, os|system package|update|upgrade,
        upgrade|update|patch .. kernel|os|ubuntu|debian $, ^ configure|set|update .. dns|vpn,
        ^ renew|rotate|install .. certificate|cert,
        ^ restart|reload|install|uninstall|provision .. ${DAEMON}|${MACHINE} $,
        ^ stop|start|enable|disable .. ${DAEMON} . ,
        ^ mount|unmount|format|resize|wipe|partition .. disk|drive|volume|partition, ^ set|harden|patch|
        decommission|upgrade .. vps|vm|droplet|nas|bastion|host|machine $, root login,
        ssh key|access ... ${MACHINE} $, ^ install|uninstall|upgrade|update|configure|set|enable|disable|
        restart|stop|rotate|free|clean|clear|delete|remove|wipe|purge|mount|create|add|back|check|patch|
        kill|increase|prune|run ... on|across .. ${MACHINE} $, disk ... full, ${DAEMON} wont|doesnt start,
        ${MACHINE}|disk is|keep|ran .. down|full|unreachable|rebooting`,
    },
  ],
  `cron expression|syntax|string|schedule|format,
   apache license|licence|kafka|spark|arrow|airflow|beam|2.0, postfix operator|notation|expression,
   on the server side, tree|dom|ast|leaf|child|parent|root|each|every node, state machine,
   dialog|text|search box, class|component|model instance, dev|development server`,
);

/** Words which show that the work is on the repository's code, even if the task mentions a machine. */
export const repository =
  phrases(`repo|repository|codebase|template|dockerfile|ansible|terraform|helm|playbook|parser|generator|
    function|method|class|endpoint|component|sdk|library|cli|handler|middleware|validation|#source,
    source file|code|tree, unit|integration|e2e test, docker compose, ^ implement|refactor|parse|generate,
    add|write .. test $, add .. support, the|our code $, checked in`);
