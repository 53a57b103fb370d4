import java.io.File;
import java.io.FileInputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

import routines.OpenLineageUtil;

/**
 * Shaped like the class that Studio generates: its fields, its order of tPrejob, subjobs and tPostjob, and its way of
 * calling a child. `<job>.steps` says what its subjobs do, and `<context>.properties` holds its context.
 */
public class GeneratedJob {
    public class ContextProperties extends Properties {
        private static final long serialVersionUID = 1L;
        public String ol_url;
        public String ol_namespace;
        public String ol_api_key;
        public Boolean ol_enabled;
    }

    static class LogRow {
        String type;
        String origin;
        String message;
    }

    protected ContextProperties context = new ContextProperties();
    private final Map<String, Object> globalMap = new HashMap<String, Object>();
    private final String projectName = System.getProperty("project");
    private String jobName;
    public String contextStr;
    public String pid = UUID.randomUUID().toString().substring(0, 6);
    public String rootPid;
    public String fatherPid;
    public String status = "";

    public static void main(String[] args) throws Exception {
        long start = System.nanoTime();
        int code = new GeneratedJob().runJobInTOS(args);
        System.out.println("ended after " + (System.nanoTime() - start) / 1000000 + " ms");
        System.exit(code);
    }

    public int runJobInTOS(String[] args) throws Exception {
        jobName = args[0];
        contextStr = args[1];
        fatherPid = args.length > 2 ? args[2] : pid;
        rootPid = args.length > 2 ? args[3] : pid;
        loadContext(contextStr);

        OpenLineageUtil.start(globalMap, context, projectName, jobName, contextStr, pid, fatherPid, rootPid);
        try {
            File steps = new File(jobName + ".steps");
            for (String step : steps.exists() ? Files.readAllLines(steps.toPath()) : new ArrayList<String>()) {
                runStep(step.split(" "));
            }
            status = "end";
        } catch (Exception e) {
            status = "failure";
            logCatcher("Java Exception", "tMap_1", e.getClass().getName() + ":" + e.getMessage());
        }
        OpenLineageUtil.end(globalMap, status);
        return status.equals("failure") ? 1 : 0;
    }

    private void logCatcher(String type, String origin, String message) {
        LogRow input_row = new LogRow();
        input_row.type = type;
        input_row.origin = origin;
        input_row.message = message;
        OpenLineageUtil.error(globalMap, input_row.type, input_row.origin, input_row.message);
    }

    private void runStep(String[] step) throws Exception {
        switch (step[0]) {
        case "count":
            globalMap.put(step[1], Integer.valueOf(step[2]));
            break;
        case "load":
            loadContext(step[1]);
            break;
        case "call":
            if (new GeneratedJob().runJobInTOS(new String[] { step[1], contextStr, pid, rootPid }) != 0) {
                throw new RuntimeException("Child job running failed");
            }
            break;
        case "fork":
            List<String> command = Arrays.asList(System.getProperty("java.home") + "/bin/java", "-cp",
                    System.getProperty("java.class.path"), "-Dproject=" + projectName, "GeneratedJob", step[1],
                    contextStr, pid, rootPid);
            new ProcessBuilder(command).inheritIO().start().waitFor();
            break;
        case "throw":
            // As UTF-16 units, so that half a surrogate pair survives.
            throw new RuntimeException(java.nio.ByteBuffer.wrap(Files.readAllBytes(Paths.get(step[1])))
                    .order(java.nio.ByteOrder.LITTLE_ENDIAN).asCharBuffer().toString());
        case "warn":
            logCatcher("tWarn", "tWarn_1", "only a warning");
            break;
        case "die":
            logCatcher("tDie", "tDie_1", "the end is near");
            System.exit(4);
            break;
        default:
            System.out.println("waiting");
            Thread.sleep(60000);
        }
    }

    private void loadContext(String name) throws Exception {
        context.load(new InputStreamReader(new FileInputStream(name + ".properties"), StandardCharsets.UTF_8));
        context.ol_url = context.getProperty("ol_url");
        context.ol_namespace = context.getProperty("ol_namespace");
        context.ol_api_key = context.getProperty("ol_api_key");
        context.ol_enabled = Boolean.valueOf(context.getProperty("ol_enabled", "true"));
    }
}
