/** Both are patterns. Switches that may be written in front of a flag, as in `-xw`, are part of `flags`. */
interface Client {
  programs: string;
  flags: string;
}

/** Flags that carry a secret for these programs alone. One that says so, such as --password, needs no row. */
export const PASSWORD_FLAGS: readonly Client[] = [
  {
    programs: String.raw`mysql\w{0,20}|mariadb[\w-]{0,20}|mariabackup|xtrabackup|mycli|obclient`,
    flags: '-[BNfsv]{0,4}p',
  },
  {
    programs: String.raw`mongo\w{0,20}|y?cqlsh|sshpass|rabbitmqadmin|cypher-shell|couchbase-cli|cbstats|beeline|hdbsql|maxctrl|taos`,
    flags: '-p',
  },
  { programs: 'sqlcmd|bcp|[iot]sql|mosquitto_(?:[ps]ub|rr|ctrl)|ipmitool|asinfo|asadm|aql', flags: '-P' },
  { programs: '(?:redis|valkey|keydb)-(?:cli|benchmark)', flags: '-a' },
  { programs: 'ldap[a-z]{3,9}|vsql', flags: '-[xLQZv]{0,6}w' },
  { programs: 'gsql', flags: '-W' },
  { programs: 'snmp[a-z]{3,9}|check_snmp', flags: '-[cCAX]' },
  { programs: 'influx', flags: '-t' },
  { programs: 'curl', flags: '-[fsSkL]{0,6}b' },
];

/** Flags that carry a user's name and then, after one of `separators`, the password. */
export const LOGIN_FLAGS: readonly (Client & { separators: string })[] = [
  { programs: 'curl', flags: '-[#46fgGiIkLnNqsSv]{0,8}[uUE]|--cert', separators: ':' },
  { programs: 'https?|xh|ab|hey|check_http', flags: '-[aAP]', separators: ':' },
  { programs: 'smbclient|rpcclient|net', flags: '-U|--user', separators: '%' },
  { programs: 'lftp', flags: '-u', separators: ',' },
];

/** The secret is among the arguments that follow one of `words`, past `skip` of them. */
export const PASSWORD_OPERANDS: readonly { programs: string; words: string; skip: number }[] = [
  { programs: '(?:redis|valkey|keydb)-cli', words: 'auth|AUTH', skip: 0 },
  { programs: 'echo', words: 'AUTH', skip: 0 },
  { programs: 'rabbitmqctl', words: 'authenticate_user|add_user|change_password', skip: 1 },
  { programs: 'mc', words: 'set|add', skip: 3 },
  { programs: 'db2', words: 'using|USING', skip: 0 },
  { programs: 'vault|bao', words: 'login', skip: 0 },
  { programs: String.raw`zkCli\.sh`, words: 'addauth', skip: 1 },
];

/** They take `user/password@service`. */
export const ORACLE_CLIENTS = 'sqlplus|sql|sqlcl|sqlldr|rman|dgmgrl|expdp|impdp|disql';

/** To any other program, -p and -P may well give a password. */
export const WITHOUT_PASSWORD_FLAG =
  'psql|pg_[a-z]{1,20}|(?:redis|valkey|keydb)-cli|mkdir|mktemp|cp|tar|df|[ep]?grep|pkill|ps|pidof|netstat|ss|lsof|nc|ncat|ssh|wget|curl|nginx|read|command|type|test|\\[|perl|node|systemctl|xargs';
