import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import weka.core.SerializationHelper;

/** A harmless class that leaves a file when it is deserialised. */
public class Tripwire implements Serializable {
  private static final long serialVersionUID = 1L;
  private String trace;

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    new File(trace).createNewFile();
  }

  /** Writes one to the first file, to leave the second; and then reads it, to show that it does. */
  public static void main(String[] files) throws Exception {
    Tripwire wire = new Tripwire();
    wire.trace = files[1];
    SerializationHelper.write(files[0], wire);
    SerializationHelper.read(files[0]);
  }
}
