// The words for what a task touches: security, the interface, speed and stored data.
import { phrases } from './phrases';
import { senseFinder } from './word-senses';

export const auth = senseFinder(
  [
    {
      words: `auth|authn|authz|authenticate|authentication|authenticator|unauthenticated|reauthenticate|
        authorize|authorise|authorization|authorisation|unauthorized|unauthorised|login|logout|logon|signin|
        signout|signup|password|passwd|passphrase|passcode|passkey|passwordless|credential|creds|oauth|
        oauth2|oidc|openid|saml|sso|ldap|kerberos|scim|jwt|jwks|mfa|2fa|totp|otp|webauthn|pkce|rbac|abac|
        acl|iam|csrf|xsrf|xss|ssrf|sqli|xxe|rce|idor|cors|csp|hsts|cve|bcrypt|argon2|scrypt|hmac|encrypt|
        decrypt|encryption|decryption|unencrypted|cryptography|cryptographic|vulnerability|vulnerable|vuln|
        security|insecure|permission|privilege|unprivileged|impersonate|impersonation|captcha|clickjacking|
        injection|secret|okta|auth0|keycloak|cognito|sudo|sudoers|ssh|sshd|tls|mtls|keychain|keyring|pii|
        lockout|httponly|samesite|=401|=401s|=403|=403s, sign in|out|up|on, =logged|=signed in|out,
        log|sign user|them|me|people|everyone|customer in|out, =log|=logs|=logging in|out $,
        =log|=logging in|out again|twice|page|button|screen|form|flow|link,
        user|customer|admin|cant|cannot|to =log in|into|out, two|multi|second factor, magic link,
        api|access|secret|private|signing|deploy|host|stripe|aws key,
        access control|right|level|policy|check,
        access|refresh|bearer|api|reset|id|session|invite|verification token,
        session cookie|fixation|hijack, path|directory traversal, open redirect, cross site,
        remote code execution, brute force attack|attempt, account takeover|recovery, role based,
        remember me, row level security, service account, only ... can|may see|view|read|edit|delete|access|
        change|approve|download|call|invite|create,
        only .. admin|owner|staff|moderator|manager can|may|should, anyone|anybody|guest|stranger can,
        another|other =tenants|=users|=customers =data|=records|=files, another =tenants|=users|=customers,
        require|check|missing .. scope $, check|verify|ensure ... =owns|ownership, tenant isolation,
        cross tenant, recovery|backup|verification code, untrusted|spoof|forgery|tamper|exploit|attacker,
        admin|staff|owner only, restrict|limit ... to .. admin|owner|staff|moderator,
        grant|revoke|restrict|deny ... access, give .. access,
        see|read|view|access|edit other|another user|tenant|customer, verify|validate|check .. signature,
        signature verification|check|validation,
        sanitize|sanitise|escape ... input|html|supplied|sql|shell, parameterize|parameterise .. query|sql,
        one time code`,
    },
    {
      words: 'token',
      notBeside: `lexer|lex|parser|parse|tokenizer|tokeniser|tokenize|tokenise|grammar|syntax|ast|compiler|
        scanner|design|theme|color|colour|spacing|typography|css|figma|palette|llm|chat|prompt|model|gpt|
        completion|embedding|chunk|nlp|word|game|board|nft|erc20|highlight|highlighter|keyword|literal|eof|
        newline|whitespace|indent|operator|identifier|emit|string|character|comment, context window`,
    },
    {
      words: 'session|cookie',
      beside: `expire|expiry|expiration|timeout|invalidate|revoke|store|storage|user|secure|idle|handling|
        management|middleware|redis|token|steal|rotate|lifetime|active|id|flag|refresh|renew|persist,
        time out`,
      notBeside: `conference|speaker|talk|agenda|workshop|attendee|therapy|training|workout|tmux|terminal|
        sqlalchemy|hibernate|orm|debug|replay|recording|analytics|game|recipe|class|tutoring|booking`,
    },
    {
      words: 'role',
      beside: 'admin|user|access|assign|grant|editor|viewer|owner|member|check|endpoint',
      notBeside: 'aria|ansible|accessibility|a11y|chat|assistant|job, screen reader',
    },
    { words: 'certificate|cert|ssl', notBeside: 'course|gift|completion|student|pdf|birth' },
  ],
  `dependency|constructor|fault|property|field|setter injection, cancellation|cancel|pagination|page|
   continuation|unexpected|next|max|input|output|#number =tokens,
   cancellation|pagination|page|continuation|unexpected|next token,
   token count|bucket|usage|budget|stream|type|cost, secret santa|sauce|level, social security,
   cookie banner|consent|cutter, =signed integer|int, sign off, payment|card authorization|authorisation,
   authorize|authorise .. payment|card|charge, newsletter signup, newsletter sign up,
   function|method|type signature, dollar|minus|plus|percent|currency sign`,
);

/** Phrases about a leaked secret, which is the only security concern that a documentation task can raise. */
export const exposure =
  phrases(`=leaked|=exposed|real|live|hardcoded|=committed .. key|token|password|secret|credential,
  redact|scrub|revoke .. key|token|password|secret|credential`);

export const ui = senseFinder(
  [
    {
      words: `ui|ux|gui|frontend|css|scss|sass|tailwind|stylesheet|styling|restyle|button|modal|dialog|
        dropdown|tooltip|popover|popup|navbar|sidebar|toolbar|menu|checkbox|textarea|textbox|slider|spinner|
        toast|snackbar|carousel|accordion|breadcrumb|banner|icon|favicon|avatar|logo|font|typography|
        animation|animate|hover|scrollbar|scroll|responsive|viewport|accessibility|a11y|aria|wcag|flexbox|
        datepicker|picker|widget|dashboard|homepage|screen|layout|theme|color|colour|jsx|tsx|webview|
        storybook|onboarding|wizard|lightbox|drawer|stepper|navigation|nav|hero|palette, front end,
        user interface, drop down, drag and|n drop, dark|light mode, design token|system, z index,
        nav|progress|search|status|tab|side|title bar, search|text|input|check|combo box,
        empty|loading state, text|input field, focus ring|trap|order|outline, keyboard shortcut|focus,
        on mobile, alt text, react|vue|svelte|angular .. component|view, placeholder text,
        loading skeleton|indicator, show|display .. skeleton|placeholder|preview|thumbnail`,
    },
    {
      words: '=page|=pages|=form|=forms|footer|panel|chart|badge|padding|margin|border|spacing',
      notBeside: `api|pagination|paginate|cursor|pdf|crawler|scrape|scraper|kernel|memory|helm|profit|gross|
        base64|cipher|aes|struct|byte|string|commit|csv|oncall|pager|readme|cache`,
    },
    {
      words: 'header|card|tab|table|column|grid|label|component|style|toggle|view|link|list|image|heading',
      beside: `click|tap|align|misalign|alignment|center|centre|sticky|render|overlap|mobile|visible|
        sortable|collapsible|width|wider|narrower|shadow|bold|blue|red|green|grey|gray|pixel|px|react|vue|
        svelte|safari|resizable|rounded|clickable|display|hide|highlight|contrast`,
      notBeside: 'http|csv|cli|terminal|sql|database|request|docker',
    },
  ],
  `memory|directory|folder|file|project|repo|package|disk|struct|data|keyboard|source layout,
   man|github|per page, page size|fault|token|number|through,
   normal|canonical|short|long|plural|singular form, form of|data, gnu screen, screen session, red black,
   graph color|colour|coloring|colouring, compiler frontend`,
);

export const perf = senseFinder(
  [
    {
      words: `perf|performance|performant|slow|slower|slowest|slowly|slowness|slowdown|sluggish|lag|laggy|
        jank|janky|faster|quicker|speed|speedup|latency|throughput|optimize|optimise|optimization|
        optimisation|cache|memoize|memoise|memoization|benchmark|profiler|=profiling|flamegraph|bottleneck|
        memory|ram|cpu|oom|heap|p50|p90|p95|p99|qps|rps|fps|ttfb|lcp|debounce|prefetch|preload|quadratic|
        parallelize|parallelise|vectorize|vectorise|virtualize|virtualise|inefficient|efficient|efficiently|
        scalability|overhead|rerender, ^ profile the|this|our|it|why, n + 1|one, n 1 query,
        lazy|lazily load, load|stress test, load|response|startup|build|boot|render|query|compile time,
        bundle|binary|payload size, shrink|reduce|trim .. bundle|allocation|footprint|=renders, cold start,
        hot path|loop, frame rate, take .. forever|ages|seconds|minutes, take too|so long, take #number,
        under|below #number ms|milliseconds, recompute|recalculate|refetch ... every|each, time complexity,
        connection pool, code split, re =renders, web vital, garbage collection, gc pause, full table scan,
        make .. fast, too many query|allocation`,
    },
  ],
  `in memory, at build|load|compile|boot|startup|render|query time, cache directory|folder|dir,
   performance review|appraisal|bonus, employee|sales|student|staff performance,
   playback|wind|fan|vehicle|animation|top|max|maximum|average speed, speed limit|dial,
   search engine optimization|optimisation, optimize|optimise ... seo|readability, memory card|game,
   min|max|binary heap`,
);

const STORE = 'database|db|postgres|postgresql|mysql|sqlite|mongo|mongodb|dynamodb|mariadb|sql';

export const migration = senseFinder(
  [
    {
      words: `=drop|=create =table,
        backfill|alembic|flyway|liquibase|ddl|denormalize|denormalise|reindex|reshard|makemigrations,
        ${STORE}|data|schema|prisma|django|rails migration, ${STORE}|prisma|table schema,
        alter .. table|column, foreign key, add|change|switch|make|composite .. primary key,
        split|move|extract ... table into, make .. unique|nullable|required|optional ... ${STORE}|table,
        own|separate|join|junction table,unique|check|null constraint,
        unique|composite|partial|covering|gin index,
        migrate|move|convert .. =data|=records|=rows|${STORE} $,
        migrate .. =users|=accounts|=customers|table, migrate|move|switch|port ... from|to ${STORE},
        data model change, change .. data model, storage|disk format, partition|shard .. table`,
    },
    {
      words: 'migration',
      notBeside: `guide|react|vue|angular|typescript|webpack|vite|jest|vitest|eslint|esm|bird|framework|
        cloud`,
    },
    {
      words: 'schema',
      notBeside: `json|graphql|openapi|swagger|zod|yup|joi|xml|xsd|yaml|config|validation|validate|
        validator|form|seo|markup|response|request`,
    },
    {
      words: `add|drop|rename|remove|delete|create|split|merge|widen|change|=new .. =column|=columns|=table|
        =tables $, add|create|drop .. index on|to|for,
        column ... nullable|null|varchar|bigint|integer|uuid|jsonb,
        nullable|varchar|bigint|jsonb .. column, ^ make .. not null, convert|update|populate|recompute|
        normalize|normalise|rewrite .. existing|=stored .. =rows|=records|=data|=timestamps|=values,
        for|in|on .. existing =rows|=records, column type,
        add|rename|remove .. field ... model|table|collection`,
      notWith: `csv|spreadsheet|excel|report|export|grid|css|layout|html|markdown|readme|docs|page|screen|
        ui|dashboard|view|sortable|component|dataframe|output|cli|board|kanban|pricing|react,
        table of contents, hash|lookup|routing|symbol table, search index`,
    },
  ],
  'url|color|colour schema, migration guide|note|doc',
);
