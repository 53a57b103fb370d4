import { memoized } from './memoized';

function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|')})`;
}

/** "Password" as users write it, in lower case and without accents or separators. */
const PASSWORD =
  anyOf(`pass(?:w(?:or|r|ro)?d|wort|phrase|code|key|ord) pasword pwd pswd mot(?:de)?passe contrasen kennwort
  wachtwoord paswoord has[lł]o heslo jelszo losenord salasana adgangskode kodeord lozinka slaptazodis palavrapasse
  katasandi matkhau парол 密码 密碼 密钥 パスワード 비밀번호`);
const KIND_OF_KEY = anyOf(`api access private priv account auth licen[sc]e (?:en|de)?crypt(?:ion|o)? enc cipher signing
  shared consumer client subscription app aes rsa hmac pgp gpg ssh sas master symmetric storage security secure
  developer functions?`);
const SECRET_WORD = new RegExp(
  `${PASSWORD}|secret(?!ar)|segredo|geheim|credential|credencia|${KIND_OF_KEY}key|(?:cle|chave|llave|chiave)(?:api|priv)|apischl|authori[sz]ation|authcode|bearer`,
);
/** These count only as a whole word of the name: `db_pass`, and not `passenger`. */
const SECRET_PART = new RegExp(
  `^${anyOf('passw? pwo?rd pw psw mdp senha clave parola parool geslo sifre tokens? jeton sas sig signature pat jwt salt pin otp creds? cookie')}$`,
);
/** Names that are written as one word, such as `DBPW`. */
const SECRET_END = new RegExp(
  `${anyOf('db user usr ftp mail smtp admin root sql ora ssh proxy zip key store login')}pass$|(?:pw|psw|mdp|senha|token)$`,
);
/** `password_file` and `token_url` hold no secret but a location, from which dataset names are built. */
const POINTER_PART =
  /^(?:file|filename|path|dir|directory|folder|url|uri|endpoint|table|host|server|port|schema|database|bucket|type|column)$/;

/** Whether a variable, setting, column or URL parameter of this name holds a secret. */
export const isSecretName: (name: string) => boolean = memoized((name) => {
  const parts = name
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll})/gu, '$1$3 $2$4')
    .toLowerCase()
    .split(/\P{L}+/u)
    .filter(Boolean);
  if (POINTER_PART.test(parts.at(-1) ?? '')) return false;
  const joined = parts.join('');
  return SECRET_WORD.test(joined) || parts.some((part) => SECRET_PART.test(part) || SECRET_END.test(part));
});

/** Functions, procedures and classes that log in, reach another server or take a key. */
const TAKES_SECRETS = new RegExp(
  `crypt|cipher|hmac|pgp_sym|log[io]n$|signin|authenticat|basicauth|oauth|keyspec|^(?:encodeToString|encodeBase64\\w*|printBase64Binary)$|^${anyOf(`
    (?:get|create|open|new)?connect(?:ion)? getSession auth basic preemptive sign(?:With)? set_wallet dblink\\w* openrowset opendatasource
    sp_add(?:linked\\w+|\\w*subscri\\w+|\\w+_agent|approle|distributor) sp_setapprole create_database_link
    s3(?:Cluster)? gcs azureBlobStorage mysql postgresql mongodb redis remote(?:Secure)? jdbc odbc`)}$`,
  'i',
);

export function takesSecrets(callee: string): boolean {
  return TAKES_SECRETS.test(callee);
}
