import type { Call } from './syntax';

/** What a Java method does besides giving a value, as far as its name or its text tells. */

const CHANGING =
  'append\\w*|insert|delete\\w*|add\\w*|put\\w*|set(?!Scale)\\w*|push|offer|update|write|merge|compute\\w*';
const ACCESSING =
  'getConnection|prepare(?:Statement|Call)|execute(?:Query|Update)|openConnection|read(?:AllLines|AllBytes|Lines?|String|FileToString)|nextLine|openStream|newBuffered(?:Reader|Writer)';
const FILE_OPENING = 'File(?:Reader|Writer)|RandomAccessFile';

export const CHANGES_TARGET = new RegExp(`^(?:${CHANGING})$`);
/** Methods through which code reaches a database or a file by itself, such as `executeQuery`. */
export const REACHES_DATA = new RegExp(`^(?:${ACCESSING})$`);
/** `properties.load(stream)` fills its target from a file. */
export const LOADS_STREAM = /^load(?:FromXML)?$/;
/** A reader that is built around a file: `new Scanner(new File(path))`. */
export const READS_ARGUMENT = /^new\s+[\w.]*(?:Scanner|Workbook|InputStreamReader)\s*\(\s*new\s+[\w.]*File/;
export const OPENS_FILE = new RegExp(`^(?:${FILE_OPENING})$`);
export const DATA_ACCESS_IN_CODE = new RegExp(`\\.(?:${ACCESSING})\\s*\\(|\\b(?:${FILE_OPENING})\\s*\\(`);
export const JDBC_IN_CODE = /\b(?:Connection|DriverManager|ResultSet|prepare(?:Statement|Call)|createStatement)\b/;
export const CHANGE_IN_CODE = new RegExp(
  `\\b(\\w+)\\s*(?:\\.(?:${CHANGING}|replace|reverse)\\s*\\(|(?:\\[[^\\]\\n]{0,80}\\]\\s*)?\\+?=(?!=))`,
  'g',
);

/** Classes of the JDK, of Talend and of everyday libraries. Their static methods bring in no data of their own. */
const JDK = `String Character Boolean Byte Short Integer Long Float Double Number BigDecimal BigInteger Math StrictMath Object Objects
  Optional Arrays Array Collections Collectors Comparator List Set Map Stream IntStream LongStream System Runtime Thread Class UUID Random
  SecureRandom ThreadLocalRandom Date Time Timestamp Calendar GregorianCalendar TimeZone TimeUnit Locale Currency Instant Clock Duration Period
  Year YearMonth Month DayOfWeek LocalDate LocalTime LocalDateTime ZonedDateTime OffsetDateTime ZoneId ZoneOffset ChronoUnit WeekFields
  TemporalAdjusters Pattern Matcher Normalizer Charset Base64 MessageDigest Cipher Mac URI URLEncoder URLDecoder InetAddress File Files Path Paths
  FileSystems DatatypeConverter DriverManager`;

const TALEND = `TalendDate TalendString TalendDataGenerator StringHandling Numeric Mathematical Relational DataOperation DataMasking
  DataQuality DemoRoutine TypeConvert BigDataParserUtils PasswordEncryptUtil DynamicMetadata ResumeUtil TalendStringUtil SQLike MDM
  DataQualityDependencies DQTechnical DqStringHandling`;

const LIBRARIES = 'DateTime DocumentHelper Strings Lists Maps Sets Joiner Splitter Hex Logger';

const CLASSES = new Set([JDK, TALEND, LIBRARIES].join(' ').split(/\s+/));

const FETCHES = /^(?:get|fetch|read|load|find|look|query|select|list|search|retrieve|exec|run|call)/i;
const INVENTS = /^(?:make|generate)|random|uuid|md5|hash|current(?:date|time)|^now$/i;

/** Whether a method without source code may bring in data. `Crm.findOwner(id)` may; `Ids.randomKey()` does not. */
export function mayFetch(className: string, { name, arguments: given }: Call): boolean {
  return !isPlatformClass(className) && !INVENTS.test(name) && (given.length === 0 || FETCHES.test(name));
}

export function isPlatformClass(name: string): boolean {
  return CLASSES.has(name) || /(?:Utils|Format|Formatter|Factory)$/.test(name);
}

const OBSCURING_WORD =
  /md5|sha\d|\bsha \d|\b(?:hash(?:ed|code)?\b(?! map| set| tag)|digest|crc|mask(?:ed|ing)?\b|encrypt|anonymi|pseudonymi)/;
const UNDOES_OR_ASKS = /^(?:is|has) |\b(?:un|de|decrypt|decode)\b/;

/**
 * Whether a method hides its argument, as `md5` and `maskEmail` do. Only whole words of the name count: to call
 * `unmask` or `geohash` masking would tell an auditor that data is hidden when it is not.
 */
export function isMasking(className: string | undefined, method: string): boolean {
  if (className === 'DigestUtils' || className === 'DataMasking') return true;
  const words = method.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_/g, ' ').toLowerCase();
  return OBSCURING_WORD.test(words) && !UNDOES_OR_ASKS.test(words);
}
