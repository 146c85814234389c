package dev.weft.cli.run;

import java.io.IOException;
import java.util.jar.JarFile;

/** Finds a jar's main class. The JVM's own {@code -jar} would drop Weft from the class path. */
public final class MainClass {
    private MainClass() {}

    /** For the {@code weft} script. */
    public static void main(String[] arguments) {
        try {
            System.out.println(of(arguments[0]));
        } catch (IllegalArgumentException e) {
            System.err.println("weft: " + e.getMessage());
            System.exit(2);
        }
    }

    static String of(String file) {
        try (JarFile jar = new JarFile(file)) {
            String main = jar.getManifest() == null
                    ? null
                    : jar.getManifest().getMainAttributes().getValue("Main-Class");
            if (main == null) {
                throw new IllegalArgumentException(file + " names no Main-Class");
            }
            return main.strip();
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + file + ": " + e, e);
        }
    }
}
