package routines;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Sends OpenLineage events from inside a Talend job. Written by talend-lineage; MIT licence.
 *
 * No method throws. Disk and network are used on daemon threads only, and a JVM waits for them for three seconds at
 * most. Each event is written to a folder before it is sent, and removed once it is accepted.
 */
public class OpenLineageUtil {

    /**
     * start: sends START. Call it from tPrejob.
     *
     * {talendTypes} void
     *
     * {Category} OpenLineage
     *
     * {example} start(globalMap, context, projectName, jobName, contextStr, pid, fatherPid, rootPid)
     */
    public static void start(Map<String, Object> globalMap, Properties context, String project, String job,
            String contextName, String pid, String fatherPid, String rootPid) {
        try {
            Run known = runOf(globalMap);
            if (known != null && !known.hasEnded.get()) {
                return;
            }
            Run run = new Run(globalMap, context, project, job, contextName, pid, fatherPid, rootPid);
            globalMap.put(RUN_KEY, run);
            run.start();
        } catch (Throwable fault) {
            warn("The run is not reported: " + fault.getClass().getName());
        }
    }

    /**
     * error: notes a row of tLogCatcher, for the FAIL event. Warnings are ignored.
     *
     * {talendTypes} void
     *
     * {Category} OpenLineage
     *
     * {example} error(globalMap, input_row.type, input_row.origin, input_row.message)
     */
    public static void error(Map<String, Object> globalMap, String type, String origin, String message) {
        try {
            if ("tWarn".equals(type)) {
                return;
            }
            // Kept in globalMap, since an error in tPrejob can come before the start.
            List<Object> errors = new ArrayList<Object>(list(globalMap.get(ERRORS_KEY)));
            String text = (isBlank(origin) ? "" : origin + ": ") + (isBlank(message) ? type : message);
            if (errors.size() < MAX_ERRORS && !errors.contains(text)) {
                errors.add(text);
            }
            globalMap.put(ERRORS_KEY, errors);
        } catch (Throwable fault) {
            warn("An error is not reported: " + fault.getClass().getName());
        }
    }

    /**
     * end: sends COMPLETE, or FAIL if the job failed. Call it from tPostjob.
     *
     * {talendTypes} void
     *
     * {Category} OpenLineage
     *
     * {example} end(globalMap, status)
     */
    public static void end(Map<String, Object> globalMap, String status) {
        try {
            Run run = runOf(globalMap);
            if (run == null) {
                return;
            }
            run.end("failure".equals(status) ? "FAIL" : "COMPLETE");
            if (run.isRoot) {
                run.outbox.finish(System.nanoTime());
            }
        } catch (Throwable fault) {
            warn("The end of the run is not reported: " + fault.getClass().getName());
        }
    }

    private static final String PRODUCER = "urn:talend-lineage:routine";
    private static final String SPEC = "https://openlineage.io/spec/";
    private static final String RUN_KEY = "OpenLineageUtil.run";
    private static final String ERRORS_KEY = "OpenLineageUtil.errors";
    private static final int SIDECAR_FORMAT = 1;
    private static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final long START_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final int REQUEST_TIMEOUT_MS = 10000;
    private static final int MAX_ERRORS = 10;
    private static final int MAX_MESSAGE_LENGTH = 4000;
    private static final int MAX_NAME_LENGTH = 255;
    private static final Pattern STORABLE_NAMESPACE = Pattern.compile("[A-Za-z0-9_.:/@+=;-]{1,1024}");

    /** By pid. */
    private static final Map<String, Run> OPEN_RUNS = new ConcurrentHashMap<String, Run>();
    /** By the pid of the root job. */
    private static final Map<String, Outbox> OUTBOXES = new ConcurrentHashMap<String, Outbox>();
    private static final AtomicBoolean HAS_HOOK = new AtomicBoolean();
    private static final AtomicLong LAST_STAMP = new AtomicLong();

    private static Run runOf(Map<String, Object> globalMap) {
        Object run = globalMap.get(RUN_KEY);
        return run instanceof Run ? (Run) run : null;
    }

    private static void onShutdown() {
        long since = System.nanoTime();
        List<Run> runs = new ArrayList<Run>(OPEN_RUNS.values());
        Collections.sort(runs, (a, b) -> Long.compare(b.order, a.order));
        for (Run run : runs) {
            run.end("ABORT");
        }
        for (Outbox outbox : OUTBOXES.values()) {
            outbox.finish(since);
        }
    }

    /** One execution of a job. */
    private static final class Run {
        final Map<String, Object> globalMap;
        final Properties context;
        final String project;
        final String job;
        final String contextName;
        final String pid;
        final String fatherPid;
        final boolean isRoot;
        final Outbox outbox;
        final long order = nextStamp();
        final long startTime = System.currentTimeMillis();
        final String id = newRunId(startTime);
        final AtomicBoolean hasEnded = new AtomicBoolean();

        // From here on, only the outbox's writing thread.
        Sidecar sidecar;
        Map<String, Object> parent;
        /** What a child puts in its parent facet. */
        Map<String, Object> reference;
        String namespace;
        String name;
        boolean isStartSent;

        Run(Map<String, Object> globalMap, Properties context, String project, String job, String contextName,
                String pid, String fatherPid, String rootPid) {
            this.globalMap = globalMap;
            this.context = context;
            this.project = String.valueOf(project);
            this.job = String.valueOf(job);
            this.contextName = String.valueOf(contextName);
            this.pid = isBlank(pid) ? id : pid;
            this.fatherPid = fatherPid;
            this.isRoot = isBlank(fatherPid) || fatherPid.equals(pid);
            this.outbox = OUTBOXES.computeIfAbsent(isBlank(rootPid) ? this.pid : rootPid, Outbox::new);
        }

        void start() {
            OPEN_RUNS.put(pid, this);
            if (HAS_HOOK.compareAndSet(false, true)) {
                Runtime.getRuntime().addShutdownHook(new Thread(OpenLineageUtil::onShutdown, "openlineage-shutdown"));
            }
            Settings settings = new Settings(context);
            Run caller = isRoot ? null : OPEN_RUNS.get(fatherPid);
            // The job may yet load its address. Then START goes with the last event.
            if (settings.isEnabled() && !settings.url().isEmpty()) {
                outbox.submit(() -> sendStart(settings, caller));
                if (isRoot) {
                    outbox.awaitWriting(START_WAIT_NANOS);
                }
            } else if (settings.isEnabled()) {
                outbox.submit(() -> identify(settings, caller));
            }
        }

        void end(String outcome) {
            if (!hasEnded.compareAndSet(false, true)) {
                return;
            }
            OPEN_RUNS.remove(pid, this);
            // Marquez orders a run's facets by time alone.
            long endTime = Math.max(System.currentTimeMillis(), startTime + 1);
            Settings settings = new Settings(context);
            Map<String, Long> counts = countsIn(globalMap);
            List<Object> errors = list(globalMap.remove(ERRORS_KEY));
            Run caller = isRoot ? null : OPEN_RUNS.get(fatherPid);
            // tDie can end the JVM before tPostjob.
            String type = errors.isEmpty() ? outcome : "FAIL";
            outbox.submit(() -> {
                if (settings.isEnabled() || isStartSent) {
                    sendStart(settings, caller);
                    outbox.send(settings, lastEvent(type, endTime, settings, counts, errors));
                }
                if (reference != null) {
                    settings.noteOf(pid, "run").delete();
                }
            });
        }

        private void sendStart(Settings settings, Run caller) {
            if (isStartSent) {
                return;
            }
            identify(settings, caller);
            isStartSent = true;
            // Values that the job loads later would name the wrong datasets here.
            Datasets datasets = sidecar.loadsContext() ? new Datasets() : sidecar.datasets(contextName, settings, null);
            outbox.send(settings, event("START", startTime, datasets, runFacets(null)));
        }

        private void identify(Settings settings, Run caller) {
            if (reference != null) {
                return;
            }
            sidecar = Sidecar.find(settings, project, job, outbox);
            parent = isRoot ? schedulerRun(outbox) : caller != null ? caller.reference : callerInOtherProcess(settings);
            namespace = settings.value("ol_namespace", null);
            if (!STORABLE_NAMESPACE.matcher(namespace).matches()) {
                if (!namespace.isEmpty()) {
                    outbox.warnOnce("namespace", "ol_namespace is ignored: use letters, digits and _.:/@+- only.");
                }
                String label = project.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_.-]", "_");
                namespace = sidecar.text("namespace", "talend://" + label);
            }
            String path = parent == null ? null : map(parent.get("job")).get("name") + "." + job;
            if (path == null || path.length() > MAX_NAME_LENGTH) {
                // Marquez names a nested job by its path, so this keeps a lone run on the same job.
                parent = null;
                path = sidecar.text("path", job);
            }
            name = parent == null ? path : job;
            Map<String, Object> self = object("run", object("runId", id), "job",
                    object("namespace", namespace, "name", path));
            reference = new LinkedHashMap<String, Object>(self);
            reference.put("root", parent == null ? self : parent.get("root"));
            try {
                writeWhole(settings.noteOf(pid, "run"), Json.write(reference));
            } catch (IOException fault) {
                // Only a child in another process reads it, and that child then goes without its parent.
            }
        }

        private Map<String, Object> callerInOtherProcess(Settings settings) {
            try {
                return parentIn(Json.read(Files.readAllBytes(settings.noteOf(fatherPid, "run").toPath())));
            } catch (IOException | RuntimeException fault) {
                return null;
            }
        }

        private Map<String, Object> lastEvent(String type, long time, Settings settings, Map<String, Long> counts,
                List<Object> errors) {
            Map<String, Object> facets = runFacets(Long.valueOf(time - startTime));
            List<String> lines = new ArrayList<String>();
            for (Object error : errors) {
                lines.add(settings.redact(String.valueOf(error), list(sidecar.content.get("secretVariables"))));
            }
            if (lines.isEmpty() && !type.equals("COMPLETE")) {
                lines.add(type.equals("FAIL") ? "The job failed, and tLogCatcher gave no message."
                        : "The JVM shut down before the job ended.");
            }
            if (!lines.isEmpty()) {
                facets.put("errorMessage", facet("ErrorMessageRunFacet", "1-0-1",
                        object("message", String.join("\n", lines), "programmingLanguage", "JAVA")));
            }
            Datasets datasets = sidecar.datasets(contextName, settings, counts);
            if (datasets.rowCount != null) {
                map(facets.get("talend_execution")).put("rowCount", datasets.rowCount);
            }
            if (datasets.doubt != null) {
                outbox.warnOnce("datasets " + job, job + ": " + datasets.doubt);
                map(facets.get("talend_execution")).put("missingDatasets", datasets.doubt);
            }
            return event(type, time, datasets, facets);
        }

        private Map<String, Object> runFacets(Long durationMs) {
            Map<String, Object> own = object("_producer", PRODUCER, "_schemaURL",
                    "urn:talend-lineage:facets:1-0-0:TalendExecutionRunFacet#/$defs/TalendExecutionRunFacet",
                    "source", "routine", "pid", pid, "context", contextName);
            if (durationMs != null) {
                own.put("durationMs", durationMs);
            }
            Map<String, Object> facets = object("processing_engine", facet("ProcessingEngineRunFacet", "1-1-1",
                    object("name", "Talend", "version", "unknown")));
            facets.putAll(map(sidecar.content.get("runFacets")));
            facets.put("talend_execution", own);
            if (parent != null) {
                facets.put("parent", facet("ParentRunFacet", "1-2-0", parent));
            }
            return facets;
        }

        private Map<String, Object> event(String type, long time, Datasets datasets, Map<String, Object> runFacets) {
            Map<String, Object> jobFacets = object("jobType", facet("JobTypeJobFacet", "2-0-4",
                    object("processingType", "BATCH", "integration", "TALEND", "jobType", "JOB")));
            jobFacets.putAll(datasets.jobFacets);
            return object("eventType", type, "eventTime", Instant.ofEpochMilli(time).toString(), "producer", PRODUCER,
                    "schemaURL", SPEC + "2-0-2/OpenLineage.json#/$defs/RunEvent",
                    "run", object("runId", id, "facets", runFacets),
                    "job", object("namespace", namespace, "name", name, "facets", jobFacets),
                    "inputs", datasets.inputs, "outputs", datasets.outputs);
        }
    }

    /** The job's own threads may still be writing to the map when the JVM shuts down. */
    private static Map<String, Long> countsIn(Map<String, Object> globalMap) {
        Map<String, Long> counts = new HashMap<String, Long>();
        try {
            for (Map.Entry<String, Object> entry : new HashMap<String, Object>(globalMap).entrySet()) {
                if (entry.getValue() instanceof Number && String.valueOf(entry.getKey()).contains("_NB_LINE")) {
                    counts.put(entry.getKey(), ((Number) entry.getValue()).longValue());
                }
            }
        } catch (RuntimeException fault) {
            counts.clear();
        }
        return counts;
    }

    private static Map<String, Object> schedulerRun(Outbox outbox) {
        String json = System.getenv("OPENLINEAGE_CONTEXT");
        String id = System.getenv("OPENLINEAGE_PARENT_ID");
        if (!isBlank(json)) {
            try {
                Object parent = map(Json.read(json.getBytes(StandardCharsets.UTF_8))).get("parent");
                if (parent != null) {
                    return parentIn(parent);
                }
            } catch (RuntimeException fault) {
                outbox.warnOnce("context", "OPENLINEAGE_CONTEXT is ignored: it is not JSON with a parent run and job.");
            }
        }
        if (!isBlank(id)) {
            try {
                // The namespace may hold slashes, as in airflow://prod.
                Matcher parts = Pattern.compile("(.+)/([^/]+)/([^/]+)").matcher(id.trim());
                parts.matches();
                return parentIn(object("run", object("runId", parts.group(3)), "job",
                        object("namespace", parts.group(1), "name", parts.group(2))));
            } catch (RuntimeException fault) {
                outbox.warnOnce("parent", "OPENLINEAGE_PARENT_ID is ignored: it is not namespace/job/UUID.");
            }
        }
        return null;
    }

    /** The body of a parent facet. Throws if the value names no run that Marquez can store. */
    private static Map<String, Object> parentIn(Object value) {
        Map<String, Object> parent = referenceIn(value);
        Object root = map(value).get("root");
        parent.put("root", referenceIn(root == null ? value : root));
        return parent;
    }

    private static Map<String, Object> referenceIn(Object value) {
        String runId = (String) map(map(value).get("run")).get("runId");
        String namespace = (String) map(map(value).get("job")).get("namespace");
        String name = (String) map(map(value).get("job")).get("name");
        if (runId.length() != 36 || isBlank(name) || !STORABLE_NAMESPACE.matcher(namespace).matches()) {
            throw new IllegalArgumentException();
        }
        return object("run", object("runId", UUID.fromString(runId).toString()), "job",
                object("namespace", namespace, "name", name));
    }

    /** A job's context values at one moment. */
    private static final class Settings {
        private static final Pattern SECRET_NAME = Pattern.compile(
                "(?i).*(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|(?:api|access|private|secret)_?key)\\d*");
        private static final Pattern SECRET_TEXT = Pattern.compile(
                "(?i)((?:password|passwd|pwd|secret|token|api[_-]?key|signature|sig)[\"']?\\s*[=:]\\s*|bearer\\s+"
                + "|identified\\s+by\\s+)(?:'[^']*'|\"[^\"]*\"|[^\\s&;,]+)|(://)[^\\s/:]*:\\S*(?=@)"
                + "|(jdbc:oracle:\\w+:)[^\\s/@]+/\\S+(?=@)");

        final Map<String, String> values = new HashMap<String, String>();

        Settings(Properties context) {
            if (context == null) {
                return;
            }
            for (String name : context.stringPropertyNames()) {
                values.put(name, context.getProperty(name));
            }
            // The fields are what components read. The properties miss assignments, and hold passwords encrypted.
            for (Field field : context.getClass().getFields()) {
                try {
                    field.setAccessible(true);
                    Object value = field.get(context);
                    values.put(field.getName(), value == null ? "" : value.toString());
                } catch (IllegalAccessException | RuntimeException fault) {
                    continue;
                }
            }
        }

        /** A context variable, else an environment variable, else blank. */
        String value(String variable, String environmentVariable) {
            String value = values.get(variable);
            if (isBlank(value) && environmentVariable != null) {
                value = System.getenv(environmentVariable);
            }
            return value == null ? "" : value.trim();
        }

        boolean isEnabled() {
            return !value("ol_enabled", null).equalsIgnoreCase("false")
                    && !"true".equalsIgnoreCase(System.getenv("OPENLINEAGE_DISABLED"));
        }

        String url() {
            return value("ol_url", "OPENLINEAGE_URL");
        }

        String apiKey() {
            return value("ol_api_key", "OPENLINEAGE_API_KEY");
        }

        File sidecarFolder() {
            return folder(value("ol_sidecar_folder", "TALEND_LINEAGE_SIDECARS"), "sidecars");
        }

        File keptFolder() {
            return folder(value("ol_kept_folder", "TALEND_LINEAGE_KEPT"), "kept");
        }

        /** A file through which the processes of one execution hear of each other. */
        File noteOf(String pid, String extension) {
            return new File(keptFolder(), ".running/pid-" + pid.replaceAll("[^\\w-]", "_") + "." + extension);
        }

        /** `secretNames` are the variables of type Password, which only the sidecar knows. */
        String redact(String message, List<Object> secretNames) {
            String text = message.substring(0, Math.min(message.length(), 2 * MAX_MESSAGE_LENGTH));
            List<String> secrets = new ArrayList<String>(Collections.singleton(apiKey()));
            for (Map.Entry<String, String> entry : values.entrySet()) {
                if (SECRET_NAME.matcher(entry.getKey()).matches() || secretNames.contains(entry.getKey())) {
                    secrets.add(entry.getValue());
                }
            }
            for (String secret : secrets) {
                text = secret.length() < 4 ? text : text.replace(secret, "\u2022\u2022\u2022");
            }
            text = SECRET_TEXT.matcher(text).replaceAll("$1$2$3\u2022\u2022\u2022");
            return text.substring(0, Math.min(text.length(), MAX_MESSAGE_LENGTH));
        }

        private static File folder(String given, String name) {
            return given.isEmpty() ? new File(System.getProperty("user.home"), ".talend-lineage/" + name)
                    : new File(given);
        }
    }

    private static final class Datasets {
        final List<Object> inputs = new ArrayList<Object>();
        final List<Object> outputs = new ArrayList<Object>();
        /** They come with the datasets, since the SQL among them names those. */
        final Map<String, Object> jobFacets = object();
        Long rowCount;
        /** Why some are left out. */
        String doubt;
    }

    /** What `talend-lineage kit` worked out about a job. Empty if there is none. */
    private static final class Sidecar {
        final Map<String, Object> content;

        Sidecar(Map<String, Object> content) {
            this.content = content;
        }

        static Sidecar find(Settings settings, String project, String job, Outbox outbox) {
            String stem = fileName(project).toUpperCase(Locale.ROOT) + "/" + fileName(job);
            return outbox.sidecars.computeIfAbsent(project + "/" + job, key -> {
                String name = stem + ".sidecar.json";
                try {
                    Map<String, Object> content = read(settings, name);
                    // Of jobs whose names give one file name, all but the first have a hash in theirs.
                    if (content == null || !job.equals(content.get("job"))) {
                        content = read(settings, stem + "." + Integer.toHexString(job.hashCode()) + ".sidecar.json");
                    }
                    if (content == null || !job.equals(content.get("job"))) {
                        throw new IOException("there is none for this job");
                    }
                    return new Sidecar(content);
                } catch (IOException | RuntimeException fault) {
                    outbox.warnOnce("sidecar", job + " is sent without datasets. The sidecar "
                            + new File(settings.sidecarFolder(), name) + ": " + fault.getMessage() + ".");
                    return new Sidecar(object());
                }
            });
        }

        /** Null if there is no such file. */
        private static Map<String, Object> read(Settings settings, String name) throws IOException {
            File file = new File(settings.sidecarFolder(), name);
            try (InputStream stream = file.isFile() ? Files.newInputStream(file.toPath())
                    : OpenLineageUtil.class.getResourceAsStream("/sidecars/" + name)) {
                if (stream == null) {
                    return null;
                }
                Map<String, Object> content = map(Json.read(readAll(stream)));
                if (!String.valueOf(SIDECAR_FORMAT).equals(String.valueOf(content.get("formatVersion")))) {
                    throw new IOException("its format is not the one that this routine reads");
                }
                return content;
            }
        }

        String text(String key, String fallback) {
            return content.get(key) instanceof String ? (String) content.get(key) : fallback;
        }

        boolean loadsContext() {
            return Boolean.TRUE.equals(content.get("loadsContext"));
        }

        /** `counts` is null before the job has written anything. */
        Datasets datasets(String contextName, Settings settings, Map<String, Long> counts) {
            Datasets datasets = new Datasets();
            Map<String, Object> variant = variantFor(contextName, settings);
            if (variant == null) {
                datasets.doubt = content.isEmpty() ? null
                        : "Its datasets are left out: they follow from context values that its sidecar does not know.";
                return datasets;
            }
            try {
                Filler filler = new Filler(variant, settings);
                for (Object input : list(variant.get("inputs"))) {
                    addIfKnown(datasets.inputs, filler.fill(map(input).get("dataset")));
                }
                for (Object output : list(variant.get("outputs"))) {
                    Object dataset = filler.fill(map(output).get("dataset"));
                    if (dataset != null && counts != null) {
                        Long rows = addStatistics(map(dataset), list(map(output).get("writers")), counts);
                        datasets.rowCount = sum(datasets.rowCount, rows);
                    }
                    addIfKnown(datasets.outputs, dataset);
                }
                datasets.jobFacets.putAll(map(new Filler(variant, settings).fill(variant.get("jobFacets"))));
                if (!filler.unfit.isEmpty()) {
                    datasets.doubt = "Datasets are left out, since no name follows from the value of context."
                            + String.join(", context.", filler.unfit) + ".";
                }
                return datasets;
            } catch (RuntimeException fault) {
                datasets = new Datasets();
                datasets.doubt = "Its datasets are left out: its sidecar is damaged.";
                return datasets;
            }
        }

        /** The first that fits the live values. Those of the run's own context are tried first. */
        private Map<String, Object> variantFor(String contextName, Settings settings) {
            List<Map<String, Object>> own = new ArrayList<Map<String, Object>>();
            List<Map<String, Object>> all = new ArrayList<Map<String, Object>>();
            for (Object each : list(content.get("variants"))) {
                all.add(map(each));
                if (contextName.equalsIgnoreCase(String.valueOf(map(each).get("context")))) {
                    own.add(map(each));
                }
            }
            for (Map<String, Object> variant : own.isEmpty() ? all : own) {
                boolean fits = true;
                for (Map.Entry<String, Object> value : map(variant.get("when")).entrySet()) {
                    fits &= settings.value(value.getKey(), null).equals(value.getValue());
                }
                if (fits) {
                    return variant;
                }
            }
            return null;
        }

        /** Gives the row count, if there is one. */
        private static Long addStatistics(Map<String, Object> dataset, List<Object> writers, Map<String, Long> counts) {
            Long rows = null;
            for (Object writer : writers) {
                rows = sum(rows, rowsOf(String.valueOf(writer), counts));
            }
            Map<String, Object> statistics = rows == null ? object() : object("rowCount", rows);
            File file = new File(String.valueOf(dataset.get("name")));
            if ("file".equals(dataset.get("namespace")) && file.isFile()) {
                statistics.put("size", file.length());
            }
            if (!statistics.isEmpty()) {
                dataset.put("outputFacets", object("outputStatistics",
                        facet("OutputStatisticsOutputDatasetFacet", "1-0-2", statistics)));
            }
            return rows;
        }

        private static Long sum(Long a, Long b) {
            if (a == null || b == null) {
                return a == null ? b : a;
            }
            return a + b;
        }

        /** A database writer's NB_LINE counts the rows that reached it, the rejected and the unmatched too. */
        private static Long rowsOf(String writer, Map<String, Long> counts) {
            Long changed = null;
            for (String kind : new String[] { "INSERTED", "UPDATED", "DELETED" }) {
                Long count = counts.get(writer + "_NB_LINE_" + kind);
                if (count != null && count >= 0) {
                    changed = sum(changed, count);
                }
            }
            return changed != null ? changed : counts.get(writer + "_NB_LINE");
        }

        private static String fileName(String label) {
            return label.replaceAll("[^\\w-]", "_");
        }
    }

    /** Puts live context values into the holes of a sidecar's datasets. */
    private static final class Filler {
        private static final Pattern HOLE = Pattern.compile("\\{\\{[^{}]+\\}\\}");

        final List<String> unfit = new ArrayList<String>();
        private final Map<String, Object> holes;
        private final Settings settings;
        /** By namespace and name with holes. */
        private final Map<List<Object>, Object> pathKinds = new HashMap<List<Object>, Object>();

        Filler(Map<String, Object> variant, Settings settings) {
            this.holes = map(variant.get("holes"));
            this.settings = settings;
            for (String side : new String[] { "inputs", "outputs" }) {
                for (Object each : list(variant.get(side))) {
                    pathKinds.put(identityOf(map(map(each).get("dataset"))), map(each).get("path"));
                }
            }
        }

        /** A copy. Null if it is a dataset, or a column of one, that cannot be named. */
        Object fill(Object value) {
            if (value instanceof String) {
                String text = fillText((String) value);
                return text != null && map(holes.get(value)).containsKey("isNumber") ? new BigDecimal(text) : text;
            }
            if (value instanceof List) {
                List<Object> copy = new ArrayList<Object>();
                for (Object each : list(value)) {
                    addIfKnown(copy, fill(each));
                }
                return copy;
            }
            if (!(value instanceof Map)) {
                return value;
            }
            Map<String, Object> copy = object();
            for (Map.Entry<String, Object> entry : map(value).entrySet()) {
                String key = fillText(entry.getKey());
                Object filled = fill(entry.getValue());
                if (key != null && filled != null) {
                    copy.put(key, filled);
                } else if (entry.getValue() instanceof String) {
                    return null;
                }
            }
            Object pathKind = pathKinds.get(identityOf(map(value)));
            if (pathKind != null && !copy.get("name").equals(map(value).get("name"))) {
                copy.put("name", normalisePath((String) copy.get("name"), pathKind.equals("key")));
            }
            boolean isDataset = pathKinds.containsKey(identityOf(map(value)));
            String name = String.valueOf(copy.get("name"));
            return isDataset && (isBlank(name) || name.length() > MAX_NAME_LENGTH) ? null : copy;
        }

        private String fillText(String text) {
            StringBuffer result = new StringBuffer();
            Matcher found = HOLE.matcher(text);
            while (found.find()) {
                String value = holes.containsKey(found.group()) ? valueOf(map(holes.get(found.group()))) : found.group();
                if (value == null) {
                    return null;
                }
                found.appendReplacement(result, Matcher.quoteReplacement(value));
            }
            return found.appendTail(result).toString();
        }

        private String valueOf(Map<String, Object> hole) {
            String variable = (String) hole.get("variable");
            String live = settings.value(variable, null);
            Matcher match = Pattern.compile((String) hole.get("pattern")).matcher(live);
            if (live.isEmpty() && hole.get("blank") != null) {
                return (String) hole.get("blank");
            }
            if (!match.matches()) {
                if (!unfit.contains(variable)) {
                    unfit.add(variable);
                }
                return null;
            }
            String part = match.group(((Number) hole.get("group")).intValue());
            Object fold = hole.get("case");
            return "lower".equals(fold) ? part.toLowerCase(Locale.ROOT)
                    : "upper".equals(fold) ? part.toUpperCase(Locale.ROOT) : part;
        }

        /** Forward slashes, none doubled or trailing, and no "." segments. An object's key has none leading either. */
        private static String normalisePath(String path, boolean isKey) {
            String normal = path.replace('\\', '/').replaceAll("^(?:\\./+)+|/\\.?(?=/)|(?<=[^/:])/\\.?$", "");
            return isKey ? normal.replaceAll("^/+", "") : normal;
        }

        private static List<Object> identityOf(Map<String, Object> dataset) {
            List<Object> identity = new ArrayList<Object>();
            identity.add(dataset.get("namespace"));
            identity.add(dataset.get("name"));
            return identity;
        }
    }

    /** The events of a root job and its children, in order. Two threads, so that a silent collector holds up no file. */
    private static final class Outbox {
        final Map<String, Sidecar> sidecars = new HashMap<String, Sidecar>();
        private final String rootPid;
        private final Executor writing = daemon("openlineage-writing");
        private final Executor sending = daemon("openlineage-sending");
        private final Map<String, Boolean> warned = new ConcurrentHashMap<String, Boolean>();
        private final AtomicLong waited = new AtomicLong();
        private volatile Settings lastSettings;
        /** Marquez lets the last event to arrive win, so once one is kept, all that follow it are kept too. */
        private volatile boolean isKeeping;
        private volatile boolean hasUnwritten;

        Outbox(String rootPid) {
            this.rootPid = rootPid;
        }

        void submit(Runnable task) {
            writing.execute(() -> {
                try {
                    task.run();
                } catch (Throwable fault) {
                    warnOnce("fault", "An event could not be built: " + fault.getClass().getName());
                }
            });
        }

        void send(Settings settings, Map<String, Object> event) {
            lastSettings = settings;
            String json = Json.write(event);
            String type = String.valueOf(event.get("eventType")).toLowerCase(Locale.ROOT);
            File file = new File(settings.keptFolder(),
                    nextStamp() + "-" + map(event.get("run")).get("runId") + "." + type + ".json");
            boolean isWritten = false;
            try {
                writeWhole(file, json);
                isWritten = true;
            } catch (IOException | RuntimeException fault) {
                hasUnwritten = true;
            }
            // A backlog waits on disk, not in memory.
            String unwritten = isWritten ? null : json;
            sending.execute(() -> deliver(settings, file, unwritten));
        }

        private void deliver(Settings settings, File file, String unwritten) {
            if (isKeeping) {
                return;
            }
            if (settings.noteOf(rootPid, "kept").exists()) {
                // Another process of this execution has given up, and has said so.
                isKeeping = true;
                return;
            }
            try {
                if (unwritten == null && !file.exists()) {
                    return;
                }
                post(settings, unwritten != null ? unwritten.getBytes(StandardCharsets.UTF_8)
                        : Files.readAllBytes(file.toPath()));
                file.delete();
            } catch (IOException fault) {
                keep(settings, fault instanceof Refusal ? fault.getMessage() : fault.getClass().getSimpleName());
            } catch (Throwable fault) {
                // Its message could quote the address or the key.
                keep(settings, "ol_url or ol_api_key is malformed");
            }
        }

        private void keep(Settings settings, String reason) {
            isKeeping = true;
            File folder = settings.keptFolder().getAbsoluteFile();
            warnOnce("kept", "Events were not sent (" + reason + "). " + (hasUnwritten
                    ? "They are lost, since the folder " + folder + " cannot be written."
                    : "They are kept in " + folder + "; send them with: talend-lineage emit FOLDER --url URL"));
            submit(() -> {
                // Only while the root job runs, since it is the one that removes the note.
                if (settings.noteOf(rootPid, "run").exists()) {
                    try {
                        writeWhole(settings.noteOf(rootPid, "kept"), "");
                    } catch (IOException fault) {
                        return;
                    }
                }
            });
        }

        void awaitWriting(long nanos) {
            CountDownLatch done = new CountDownLatch(1);
            writing.execute(done::countDown);
            long since = System.nanoTime();
            await(done, nanos);
            waited.addAndGet(System.nanoTime() - since);
        }

        /** Waits for what is under way, for as much of the three seconds as is left. */
        void finish(long since) {
            OUTBOXES.remove(rootPid, this);
            long deadline = since + WAIT_NANOS - waited.get();
            long reserve = TimeUnit.MILLISECONDS.toNanos(100);
            CountDownLatch sent = new CountDownLatch(1);
            writing.execute(() -> sending.execute(sent::countDown));
            boolean isSent = await(sent, deadline - reserve - System.nanoTime());
            Settings settings = lastSettings;
            if (settings == null) {
                if (!isSent) {
                    warnOnce("kept", "Events were not sent: the folder of sidecars or of kept events does not answer.");
                }
                return;
            }
            if (!isSent) {
                keep(settings, "no answer in time");
            }
            submit(() -> {
                if (!settings.noteOf(rootPid, "run").exists()) {
                    settings.noteOf(rootPid, "kept").delete();
                }
            });
            awaitWriting(deadline - System.nanoTime());
        }

        void warnOnce(String topic, String message) {
            if (warned.put(topic, Boolean.TRUE) == null) {
                warn(message);
            }
        }

        private static boolean await(CountDownLatch latch, long nanos) {
            try {
                return latch.await(nanos, TimeUnit.NANOSECONDS);
            } catch (InterruptedException interruption) {
                Thread.currentThread().interrupt();
                return false;
            }
        }

        private static Executor daemon(String name) {
            ThreadPoolExecutor executor = new ThreadPoolExecutor(1, 1, 5, TimeUnit.SECONDS,
                    new LinkedBlockingQueue<Runnable>(), task -> {
                        Thread thread = new Thread(task, name);
                        thread.setDaemon(true);
                        return thread;
                    });
            executor.allowCoreThreadTimeOut(true);
            return executor;
        }
    }

    /** Its message is fit to show. */
    private static final class Refusal extends IOException {
        private static final long serialVersionUID = 1L;

        Refusal(String message) {
            super(message);
        }
    }

    private static void post(Settings settings, byte[] body) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) lineageUrl(settings.url()).openConnection();
        try {
            connection.setConnectTimeout(REQUEST_TIMEOUT_MS);
            connection.setReadTimeout(REQUEST_TIMEOUT_MS);
            // The key is for this address only.
            connection.setInstanceFollowRedirects(false);
            connection.setRequestMethod("POST");
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setRequestProperty("Accept", "application/json");
            if (!settings.apiKey().isEmpty()) {
                connection.setRequestProperty("Authorization", "Bearer " + settings.apiKey());
            }
            connection.setDoOutput(true);
            try (OutputStream stream = connection.getOutputStream()) {
                stream.write(body);
            }
            int status = connection.getResponseCode();
            if (status / 100 != 2) {
                throw new Refusal("HTTP " + status);
            }
            if (String.valueOf(connection.getContentType()).startsWith("text/html")) {
                throw new Refusal("ol_url leads to a web page, not to a lineage API");
            }
        } finally {
            connection.disconnect();
        }
    }

    private static URL lineageUrl(String address) throws IOException {
        if (!address.matches("(?i)https?://.+")) {
            throw new Refusal(address.isEmpty() ? "ol_url is empty" : "ol_url does not start with http:// or https://");
        }
        String[] parts = address.split("\\?", 2);
        String base = parts[0].replaceAll("/+$", "").replaceAll("/api/v1(?:/lineage)?$", "");
        return URI.create(base + "/api/v1/lineage" + (parts.length > 1 ? "?" + parts[1] : "")).toURL();
    }

    private static final class Json {
        private static final Pattern LITERAL = Pattern.compile("true|false|null|-?\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d+)?");

        private final String text;
        private int at;

        private Json(String text) {
            this.text = text;
        }

        static String write(Object value) {
            StringBuilder json = new StringBuilder();
            append(json, value);
            return json.append('\n').toString();
        }

        /** Throws IllegalArgumentException if it is not JSON. */
        static Object read(byte[] bytes) {
            Json json = new Json(new String(bytes, StandardCharsets.UTF_8));
            try {
                json.skip('\uFEFF');
                return json.value();
            } catch (IndexOutOfBoundsException | StackOverflowError fault) {
                throw json.fault();
            }
        }

        private static void append(StringBuilder json, Object value) {
            String separator = "";
            if (value instanceof Map) {
                json.append('{');
                for (Map.Entry<String, Object> entry : map(value).entrySet()) {
                    appendText(json.append(separator), entry.getKey());
                    append(json.append(':'), entry.getValue());
                    separator = ",";
                }
                json.append('}');
            } else if (value instanceof List) {
                json.append('[');
                for (Object each : list(value)) {
                    append(json.append(separator), each);
                    separator = ",";
                }
                json.append(']');
            } else if (value instanceof String) {
                appendText(json, (String) value);
            } else {
                json.append(value);
            }
        }

        private static void appendText(StringBuilder json, String text) {
            json.append('"');
            text.codePoints().forEach(point -> {
                if (point == '"' || point == '\\') {
                    json.append('\\').appendCodePoint(point);
                } else if (point == 0 || Character.getType(point) == Character.SURROGATE) {
                    // PostgreSQL, which holds Marquez's data, refuses NUL and half a surrogate pair.
                    json.append('\uFFFD');
                } else if (point < ' ') {
                    json.append('\\').append(String.format(Locale.ROOT, "u%04x", point));
                } else {
                    json.appendCodePoint(point);
                }
            });
            json.append('"');
        }

        private Object value() {
            if (skip('{')) {
                Map<String, Object> members = object();
                while (!skip('}')) {
                    expect(members.isEmpty() || skip(','));
                    expect(skip('"'));
                    String key = string();
                    expect(skip(':'));
                    members.put(key, value());
                }
                return members;
            }
            if (skip('[')) {
                List<Object> items = new ArrayList<Object>();
                while (!skip(']')) {
                    expect(items.isEmpty() || skip(','));
                    items.add(value());
                }
                return items;
            }
            if (skip('"')) {
                return string();
            }
            Matcher literal = LITERAL.matcher(text).region(at, text.length());
            expect(literal.lookingAt());
            at = literal.end();
            String word = literal.group();
            if (word.equals("null")) {
                return null;
            }
            return Character.isLetter(word.charAt(0)) ? Boolean.valueOf(word) : new BigDecimal(word);
        }

        private String string() {
            StringBuilder result = new StringBuilder();
            for (char next = text.charAt(at++); next != '"'; next = text.charAt(at++)) {
                if (next != '\\') {
                    result.append(next);
                } else if (text.charAt(at) == 'u') {
                    result.append((char) Integer.parseInt(text.substring(at + 1, at + 5), 16));
                    at += 5;
                } else {
                    result.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
                }
            }
            return result.toString();
        }

        private boolean skip(char wanted) {
            while (Character.isWhitespace(text.charAt(at))) {
                at++;
            }
            boolean isThere = text.charAt(at) == wanted;
            at += isThere ? 1 : 0;
            return isThere;
        }

        private void expect(boolean isFound) {
            if (!isFound) {
                throw fault();
            }
        }

        private IllegalArgumentException fault() {
            return new IllegalArgumentException("it is not JSON at character " + at);
        }
    }

    /** Version 7: random, and ordered by time. */
    private static String newRunId(long time) {
        UUID random = UUID.randomUUID();
        long high = time << 16 | 0x7000 | random.getMostSignificantBits() & 0xFFF;
        return new UUID(high, random.getLeastSignificantBits()).toString();
    }

    /** Microseconds that never repeat or go back, so that the names of kept events sort in the order of sending. */
    private static long nextStamp() {
        return LAST_STAMP.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() * 1000));
    }

    private static void writeWhole(File file, String text) throws IOException {
        Files.createDirectories(file.getAbsoluteFile().getParentFile().toPath());
        File draft = new File(file.getPath() + ".draft");
        Files.write(draft.toPath(), text.getBytes(StandardCharsets.UTF_8));
        Files.move(draft.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
    }

    private static byte[] readAll(InputStream stream) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        byte[] chunk = new byte[8192];
        for (int length = stream.read(chunk); length >= 0; length = stream.read(chunk)) {
            bytes.write(chunk, 0, length);
        }
        return bytes.toByteArray();
    }

    private static Map<String, Object> facet(String name, String version, Map<String, Object> body) {
        Map<String, Object> facet = object("_producer", PRODUCER, "_schemaURL",
                SPEC + "facets/" + version + "/" + name + ".json#/$defs/" + name);
        facet.putAll(body);
        return facet;
    }

    private static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> object = new LinkedHashMap<String, Object>();
        for (int index = 0; index < keysAndValues.length; index += 2) {
            object.put((String) keysAndValues[index], keysAndValues[index + 1]);
        }
        return object;
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Object> map(Object value) {
        return value instanceof Map ? (Map<String, Object>) value : object();
    }

    @SuppressWarnings("unchecked")
    private static List<Object> list(Object value) {
        return value instanceof List ? (List<Object>) value : Collections.emptyList();
    }

    private static void addIfKnown(List<Object> list, Object value) {
        if (value != null) {
            list.add(value);
        }
    }

    private static boolean isBlank(String text) {
        return text == null || text.trim().isEmpty();
    }

    private static void warn(String message) {
        System.err.println("[WARN] OpenLineage: " + message);
    }
}
