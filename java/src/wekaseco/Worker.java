package wekaseco;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import weka.core.WekaException;

/** One Python process. Pipes cannot be interrupted, so threads that nobody waits for do the blocking. */
final class Worker {
  private static final ExecutorService PIPES = Executors.newCachedThreadPool(Worker::daemon);
  private static final int KEPT_CHARACTERS = 600;

  private final String python;
  private final Process process;
  private final DataOutputStream requests;
  private final DataInputStream replies;
  private final Thread errorRelay;
  private volatile String lastErrors = "";

  Worker(String python) throws WekaException {
    this.python = python;
    ProcessBuilder builder = new ProcessBuilder(python, "-m", "wekaseco.plugin.worker");
    // Otherwise a folder named wekaseco in Weka's working directory would shadow the package.
    builder.environment().put("PYTHONSAFEPATH", "1");
    builder.environment().put("PYTHONIOENCODING", "utf-8");
    try {
      process = builder.start();
    } catch (IOException failure) {
      throw new WekaException("Python cannot start: " + failure.getMessage() + ". " + Installation.REMEDY);
    }
    requests = new DataOutputStream(process.getOutputStream());
    replies = new DataInputStream(process.getInputStream());
    errorRelay = daemon(this::relayErrors);
    errorRelay.start();
  }

  static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "wekaseco");
    thread.setDaemon(true);
    return thread;
  }

  boolean runs(String wantedPython) {
    return python.equals(wantedPython) && process.isAlive();
  }

  void awaitGreeting(BooleanSupplier isAbandoned) throws Exception {
    long seconds = Long.getLong("wekaseco.startSeconds", 60);
    byte[] payload;
    try {
      payload = await(() -> Wire.readFrame(replies), isAbandoned, seconds);
    } catch (TimeoutException silence) {
      throw new WekaException(
          python + " did not answer within " + seconds + " s. " + Installation.REMEDY
              + " On a slow machine, raise -Dwekaseco.startSeconds.");
    } catch (IOException failure) {
      throw new WekaException(python + " cannot run wekaseco" + why(failure) + ". " + Installation.REMEDY);
    }
    DataInputStream greeting = new DataInputStream(new ByteArrayInputStream(payload));
    int protocol = greeting.readInt();
    String version = Wire.readText(greeting);
    if (protocol != Wire.VERSION || !version.equals(Installation.version())) {
      throw new WekaException(
          "This plugin is wekaseco " + Installation.version() + " (protocol " + Wire.VERSION + "), but "
              + python + " has wekaseco " + version + " (protocol " + protocol + "). " + Installation.REMEDY);
    }
  }

  byte[] exchange(byte[] request, BooleanSupplier isAbandoned) throws Exception {
    lastErrors = "";
    Callable<byte[]> talk =
        () -> {
          Wire.writeFrame(requests, request);
          return Wire.readFrame(replies);
        };
    try {
      return await(talk, isAbandoned, Long.MAX_VALUE);
    } catch (IOException failure) {
      throw new WekaException(
          "The Python worker died" + why(failure) + ". The next run starts a new one; if that dies too, "
              + "check the free memory and any heuristic of your own.");
    }
  }

  void kill() {
    // This also closes the pipes, which ends a Python behind a wrapper script, and may block.
    PIPES.execute(process::destroyForcibly);
    try {
      process.waitFor(2, TimeUnit.SECONDS);
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
    }
  }

  private byte[] await(Callable<byte[]> talk, BooleanSupplier isAbandoned, long seconds) throws Exception {
    Future<byte[]> frame = PIPES.submit(talk);
    long start = System.nanoTime();
    while (true) {
      boolean wasAlive = process.isAlive();
      try {
        return frame.get(200, TimeUnit.MILLISECONDS);
      } catch (ExecutionException failure) {
        throw new IOException(failure.getCause().getMessage(), failure.getCause());
      } catch (TimeoutException notYet) {
        if (isAbandoned.getAsBoolean()) {
          throw new InterruptedException();
        }
        if (!wasAlive) { // and a child of it holds the pipe open
          throw new IOException("it has exited");
        }
        if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) >= seconds) {
          throw notYet;
        }
      }
    }
  }

  private String why(IOException failure) throws InterruptedException {
    if (!process.waitFor(2, TimeUnit.SECONDS)) {
      return " (" + (failure.getMessage() == null ? "it closed its output" : failure.getMessage()) + ")";
    }
    errorRelay.join(1000);
    String said = lastErrors.trim();
    String lastLine = said.substring(said.lastIndexOf('\n') + 1);
    return " (exit status " + process.exitValue() + (said.isEmpty() ? "" : ": " + lastLine) + ")";
  }

  private void relayErrors() {
    char[] buffer = new char[4096];
    try (Reader errors = new InputStreamReader(process.getErrorStream(), StandardCharsets.UTF_8)) {
      for (int count = errors.read(buffer); count >= 0; count = errors.read(buffer)) {
        String piece = new String(buffer, 0, count);
        String joined = lastErrors + piece;
        lastErrors = joined.substring(Math.max(0, joined.length() - KEPT_CHARACTERS));
        System.err.print(piece);
      }
    } catch (IOException closed) {
      // The worker was killed, and has no more to say.
    }
  }
}
