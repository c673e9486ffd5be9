import type { Signature } from './signature';

const ANYWHERE: Signature['in'] = ['log', 'probe', 'kubernetes'];

/** What ends a process whatever else its line says. */
export const FATAL_SIGNATURES: Signature[] = [
  {
    means: 'oom',
    in: ANYWHERE,
    pattern:
      /\bOutOfMemory(?:Error|Exception)|(?<!command not allowed.{0,40})\bout of memory\b|\b(?:No)?MemoryError\b|std::bad_alloc|Allowed memory size of \d{1,20} bytes exhausted|Cannot allocate memory|memory allocation of \d{1,20} bytes failed|insufficient memory for the Java|Could not reserve enough space for|OOM-killed|memory limit too low|memory\.(?:limit_in_bytes|max)\b.{0,300}(?:busy|invalid argument)|unable to set memory limit|minimum memory limit allowed/i,
    examples: [
      'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space',
      'FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory',
      'fatal error: runtime: out of memory',
      'PHP Fatal error:  Allowed memory size of 134217728 bytes exhausted (tried to allocate 20480 bytes)',
      '[ERROR] Worker (pid:7) was sent SIGKILL! Perhaps out of memory?',
      'container init was OOM-killed (memory limit too low?)',
      'failed to write 10485760 to memory.limit_in_bytes: write /sys/fs/cgroup/memory: device or resource busy',
    ],
  },
  {
    means: 'lease-lost',
    pattern:
      /leader ?election lost|failed to renew lease|lost (?:the )?(?:leader(?:ship)?|lease|master)\b|stopped leading/i,
    examples: ['"msg":"problem running manager","error":"leader election lost"'],
  },
  {
    means: 'port-in-use',
    pattern:
      /address (?:already )?in use|EADDRINUSE|Port (?<port>\d{1,5}) (?:was|is) already in use|Connection in use:|still could not bind/i,
    examples: [
      'listen tcp :8080: bind: address already in use',
      'Web server failed to start. Port 8080 was already in use.',
    ],
  },
  {
    means: 'disk-full',
    in: ANYWHERE,
    pattern:
      /No space left on device|\bENOSPC(?!: System limit)|Disk quota exceeded|\bdisk (?:is )?full|database space exceeded/i,
    examples: ['PANIC:  could not write to file "pg_wal/xlogtemp.31": No space left on device'],
  },
  {
    means: 'missing-code',
    pattern:
      /(?:No module named|cannot import name|Cannot find (?:module|package)|(?:ClassNotFoundException|NoClassDefFoundError):|Could not find or load main class|cannot load such file --|Failed opening required|Could not load file or assembly|error while loading shared libraries:|Error loading shared library|Unable to access jarfile|can't open file|Could not find gem) ["']?(?<name>[\w@./+-]{1,200})|Class ["'][\w\\]{1,200}["'] not found|UnsupportedClassVersionError|\bImportError\b|GLIBC_[\d.]{1,8}' not found|must install or update \.NET|\.dll (?:does not exist|was not found)|Bundler::GemNotFound/,
    examples: [
      "ModuleNotFoundError: No module named 'stripe'",
      "Error: Cannot find module 'express'",
      'Error: Could not find or load main class com.example.App',
      'cannot load such file -- pg (LoadError)',
      'app: error while loading shared libraries: libssl.so.1.1: cannot open shared object file',
    ],
  },
  {
    means: 'command',
    in: ANYWHERE,
    pattern:
      /exec: "(?<name>[^"]{1,200})": (?:executable file not found|stat |permission denied|is a directory)|executable file .{0,200}not found|exec format error|bad interpreter|cannot execute(?: binary file|: required file)|exec user process caused|no command specified|Missing script: /i,
    examples: ['exec: "celery": executable file not found in $PATH: unknown', 'exec /app: exec format error'],
  },
  {
    means: 'command',
    pattern:
      /(?:^exec |^\S{0,200}env: |^\S{0,200}sh: (?:(?:line )?\d{1,6}: )?(?:exec: )?(?:line \d{1,6}: )?)['‘]?(?<name>[^\s:'’]{1,200})(?<!\.(?:ya?ml|conf|cfg|ini|toml|json|properties|env))['’]?: (?:(?:command )?not found|No such file or directory)|^\S{0,200}sh: (?:(?:line )?\d{1,6}: )?(?:exec: )?[^\s:]{1,200}: Permission denied|^\S{0,200}sh: (?:\d{1,6}: )?(?:can't|cannot) open /im,
    examples: [
      'sh: 1: curl: not found',
      'bash: line 1: /health/ping.sh: No such file or directory',
      'exec /probe.sh: no such file or directory',
      '/entrypoint.sh: line 9: exec: puma: not found',
    ],
  },
];

/** Broad wording, which counts only where nothing more specific is on the line. */
export const BROAD_SIGNATURES: Signature[] = [
  {
    means: 'permission',
    in: ANYWHERE,
    pattern:
      /Permission denied|\b(?:EACCES|EPERM|EROFS)\b|Operation not permitted|Read-only file system|AccessDeniedException|UnauthorizedAccessException|has (?:wrong ownership|invalid permissions)|is not writ(?:e)?able/i,
    examples: [
      'nginx: [emerg] mkdir() "/var/cache/nginx/client_temp" failed (13: Permission denied)',
      "OSError: [Errno 30] Read-only file system: '/app/tmp'",
    ],
  },
  {
    means: 'config',
    pattern:
      /(?:KeyError: |key not found: |Could not resolve placeholder |[Ee]nvironment variable:? |[Ee]nv(?:ironment)? var:? |required key )["'`]?(?<name>[A-Z][A-Z\d_]{2,80})\b(?!.{0,40}\b(?:default|is set|using)\b)/,
    examples: ["KeyError: 'DATABASE_URL'", 'panic: environment variable "DB_HOST" not set'],
  },
  {
    means: 'config',
    pattern:
      /\b(?<name>[A-Z][A-Z\d]{0,40}_[A-Z\d_]{1,80})["'`]?:? (?:environment variable |env(?: var(?:iable)?)? )?(?:(?:is|was) )?(?:not (?:set|defined|specified|provided)|required|missing|undefined|unset|empty|must be|unbound variable|parameter (?:null or )?not set)/,
    examples: ['fatal: DATABASE_URL is not set', '/entrypoint.sh: line 3: API_KEY: unbound variable'],
  },
  {
    means: 'config',
    pattern:
      /\[emerg\]|(?:unknown|unrecogni[sz]ed|invalid|illegal|bad|unsupported|no such) (?:configuration |config |command[- ]line |VM )?(?:directive|option|flag|parameter|argument|setting|variable|keyword|command ')s?(?<!: invalid argument)|flag provided but not defined|invalid value .{0,100}for (?:parameter|flag|option)|cannot unmarshal .{1,60}Config|FATAL CONFIG FILE ERROR|(?:invalid|bad|errors? (?:found )?in(?: the)?|missing(?: required)?) (?:config|env|setting|secret_key|`secret_key)|(?:error|failed|unable|could not|cannot|can't)(?: to)? (?:load|pars|read|open|find|validat)\w{0,3} (?:the )?config|config(?:uration)? file .{0,200}(?:contains errors|not found|does not exist)|config(?:uration)? (?:error|is invalid)|Config(?:uration)?(?:Error|Exception)|ImproperlyConfigured|OptionsValidationException|Could not resolve placeholder|Failed to (?:bind properties|configure a DataSource)|Syntax error on line \d|yaml: (?:line \d|unmarshal)|yaml\.\w{1,20}\.\w{1,30}Error|YAMLException|Psych::SyntaxError|validation errors? for \w{0,40}Settings|password (?:option )?is not specified|arguments are required|must be (?:set|specified|provided)|\.(?:ya?ml|conf|cfg|ini|toml|json|properties|env|pem|crt|key)["']?:? \(?no such file|no such file or directory.{0,200}\.(?:ya?ml|conf|cfg|ini|toml|json|properties|env|pem|crt|key)\b|(?:database "[^"]{1,63}" does not exist|Unknown database ')/i,
    examples: [
      'nginx: [emerg] unknown directive "proxy_passs" in /etc/nginx/nginx.conf:6',
      'LOG:  unrecognized configuration parameter "max_conections" in file "postgresql.conf" line 816',
      'flag provided but not defined: -verbose',
      "Unknown option: '--proxy'",
      'open /etc/app/config.yaml: no such file or directory',
      'django.core.exceptions.ImproperlyConfigured: The SECRET_KEY setting must not be empty.',
    ],
  },
  {
    means: 'waiting',
    in: ['log'],
    pattern:
      /\bwaiting (?:for|on|until) (?!(?:\w{1,20} )?(?:connections?|requests?|clients?|messages?|jobs?|tasks?|events?|work|all|active|application|caches?|informers?|shutdown|signal|child|workers?)\b)/i,
    examples: ['Waiting for db:5432 to be ready...'],
  },
  {
    means: 'panic',
    in: ['log'],
    pattern:
      /^panic: |^fatal error: |panicked at |Exception in thread "|Unhandled exception|Uncaught |Segmentation fault|SIGSEGV|core dumped|PHP (?:Fatal|Parse) error|^(?:Caused by: )?[\w.$]{0,200}(?:Error|Exception)(?: \[\w{1,60}\])?(?::|$)|:\d{1,6}:in [`'].{1,500}\([A-Z][\w:]{1,100}\)$/,
    examples: [
      'panic: runtime error: invalid memory address or nil pointer dereference',
      "TypeError: Cannot read properties of undefined (reading 'id')",
      'Caused by: java.lang.NullPointerException',
      'Unhandled exception. System.InvalidOperationException: Sequence contains no elements',
      "app.rb:3:in `<main>': undefined method `id' for nil:NilClass (NoMethodError)",
    ],
  },
];
