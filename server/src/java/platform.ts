/** Classes of the JDK, of Talend and of everyday libraries. Their static methods hold no data of their own. */

const JDK = `String Character Boolean Byte Short Integer Long Float Double Number BigDecimal BigInteger Math StrictMath Object Objects
  Optional Arrays Array Collections Collectors Comparator List Set Map Stream IntStream LongStream System Runtime Thread Class UUID Random
  SecureRandom ThreadLocalRandom Date Time Timestamp Calendar GregorianCalendar TimeZone TimeUnit Locale Currency Instant Clock Duration Period
  Year YearMonth Month DayOfWeek LocalDate LocalTime LocalDateTime ZonedDateTime OffsetDateTime ZoneId ZoneOffset ChronoUnit WeekFields
  TemporalAdjusters Pattern Matcher Normalizer Charset Base64 MessageDigest Cipher Mac URI URLEncoder URLDecoder InetAddress File Files Path Paths
  FileSystems DatatypeConverter DriverManager`;

const TALEND = `TalendDate TalendString TalendDataGenerator StringHandling Numeric Mathematical Relational DataOperation DataMasking
  DataQuality DemoRoutine TypeConvert BigDataParserUtils PasswordEncryptUtil DynamicMetadata ResumeUtil`;

const LIBRARIES = 'DateTime DocumentHelper Strings Lists Maps Sets Joiner Splitter Hex Logger';

const CLASSES = new Set([JDK, TALEND, LIBRARIES].join(' ').split(/\s+/));

const FETCHES = /^(?:get|fetch|read|load|find|look|query|select|list|search|retrieve|exec|run|call)/i;
const INVENTS = /^(?:make|generate)|random|uuid|md5|hash|current(?:date|time)|^now$/i;

/** Whether a method whose code we do not have may bring in data, rather than work on its arguments or invent a value. */
export function mayFetch(className: string, method: string, hasArguments: boolean): boolean {
  return !isPlatformClass(className) && !INVENTS.test(method) && (!hasArguments || FETCHES.test(method));
}

function isPlatformClass(name: string): boolean {
  return CLASSES.has(name) || /(?:Utils|Format|Formatter|Factory)$/.test(name);
}
