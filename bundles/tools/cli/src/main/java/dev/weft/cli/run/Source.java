package dev.weft.cli.run;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles a source file once for all ranks, with the files beside it that it uses. */
final class Source {
    private static final Pattern PACKAGE = Pattern.compile("^\\s*package\\s+([\\w.]+)\\s*;", Pattern.MULTILINE);

    private Source() {}

    /** Returns the main class, as {@code java} picks it: the first if that has a main method, or else the one named like the file. */
    static String compile(Path file, String classPath, List<String> jvmOptions, Path classes) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException("there is no file " + file);
        }
        List<String> options = new ArrayList<>(List.of(
                "-proc:none",
                "-g",
                "-d",
                classes.toString(),
                "-cp",
                expanded(classPath),
                "-sourcepath",
                rootOf(file).toString(),
                "-Xprefer:source"));
        if (jvmOptions.contains("--enable-preview")) {
            options.addAll(List.of(
                    "--enable-preview",
                    "--source",
                    Integer.toString(Runtime.version().feature())));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> findings = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(findings, null, null)) {
            JavacTask task =
                    (JavacTask) compiler.getTask(null, files, findings, options, null, files.getJavaFileObjects(file));
            String main = mainOf(task.parse().iterator().next(), file);
            task.generate();
            List<?> errors = findings.getDiagnostics().stream()
                    .filter(each -> each.getKind() == Diagnostic.Kind.ERROR)
                    .toList();
            errors.forEach(System.err::println);
            if (!errors.isEmpty()) {
                throw new IOException(file + " does not compile");
            }
            return main;
        }
    }

    private static String mainOf(CompilationUnitTree unit, Path file) {
        String named = String.valueOf(file.getFileName()).replaceFirst("\\.java$", "");
        String main = unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(ClassTree.class::cast)
                .limit(1)
                .filter(first -> first.getMembers().stream()
                        .anyMatch(member -> member instanceof MethodTree method
                                && method.getName().contentEquals("main")))
                .map(first -> first.getSimpleName().toString())
                .findFirst()
                .orElse(named);
        return (unit.getPackageName() == null ? "" : unit.getPackageName() + ".") + main;
    }

    private static Path rootOf(Path file) throws IOException {
        Matcher declared = PACKAGE.matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
        int depth = declared.find() ? declared.group(1).split("\\.", -1).length : 0;
        return file.toAbsolutePath().resolve("../".repeat(depth + 1)).normalize();
    }

    /** Only the commands, and not the compiler's API, know that {@code *} stands for a folder's jars. */
    private static String expanded(String classPath) throws IOException {
        List<String> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            if (entry.endsWith("*") && Files.isDirectory(Path.of(entry.substring(0, entry.length() - 1)))) {
                try (Stream<Path> jars = Files.list(Path.of(entry.substring(0, entry.length() - 1)))) {
                    jars.map(Path::toString)
                            .filter(name -> name.endsWith(".jar"))
                            .forEach(entries::add);
                }
            } else {
                entries.add(entry);
            }
        }
        return String.join(File.pathSeparator, entries);
    }
}
