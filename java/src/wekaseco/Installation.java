package wekaseco;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import weka.core.WekaException;
import weka.core.WekaPackageManager;

/** What the build and the install recorded. */
final class Installation {
  static final String REMEDY =
      "Run 'wekaseco plugin install' again from the Python that has wekaseco, and restart Weka. "
          + "If you set -Dwekaseco.python or WEKASECO_PYTHON, point it at that Python.";

  private Installation() {}

  static String python() throws WekaException {
    for (String chosen : new String[] {System.getProperty("wekaseco.python"), System.getenv("WEKASECO_PYTHON")}) {
      if (chosen != null && !chosen.isEmpty()) {
        return chosen;
      }
    }
    File record = new File(WekaPackageManager.WEKA_HOME, "packages/wekaseco/wekaseco.props");
    try (InputStream in = new FileInputStream(record)) {
      return property(in, "python");
    } catch (IOException | IllegalArgumentException unreadable) {
      throw new WekaException("Learning needs Python, but " + record + " does not name one. " + REMEDY);
    }
  }

  static String version() {
    try (InputStream in = Installation.class.getResourceAsStream("/wekaseco/version.properties")) {
      return in == null ? "unknown" : property(in, "version");
    } catch (IOException unreadable) {
      return "unknown";
    }
  }

  private static String property(InputStream in, String key) throws IOException {
    Properties properties = new Properties();
    properties.load(new InputStreamReader(in, StandardCharsets.UTF_8));
    String value = properties.getProperty(key, "");
    if (value.isEmpty()) {
      throw new IOException("no " + key);
    }
    return value;
  }
}
