package weka.classifiers.rules;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.core.Capabilities;
import weka.core.TechnicalInformation;
import weka.gui.ProgrammaticProperty;
import wekaseco.LimitedClassifier;
import wekaseco.Setting;

/** `wekaseco scorecard`, in Weka. */
public class Scorecard extends LimitedClassifier {
  private static final long serialVersionUID = 1L;
  private static final String ENTRIES = "measureNumLookupEntries";

  private int maxSize;
  private String increasing = "";
  private String decreasing = "";
  private String scale = "";
  private boolean spread;
  private int maxPoints;
  private boolean stepsOnly;
  private String loss = "";
  private String exposure = "";

  @Override
  protected String learnerName() {
    return "scorecard";
  }

  @Override
  protected boolean hasVotes() {
    return false;
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.enable(Capabilities.Capability.NUMERIC_CLASS);
    return capabilities;
  }

  @Override
  protected List<Setting> ownSettings() {
    List<Setting> settings = super.ownSettings();
    settings.addAll(0, Arrays.asList(
        Setting.integer("max-size", maxSizeTipText(), 0, maxSize, this::setMaxSize),
        Setting.text("increasing", increasingTipText(), "", increasing, this::setIncreasing),
        Setting.text("decreasing", decreasingTipText(), "", decreasing, this::setDecreasing),
        Setting.text("scale", scaleTipText(), "", scale, this::setScale),
        Setting.flag("spread", spreadTipText(), spread, this::setSpread),
        Setting.integer("max-points", maxPointsTipText(), 0, maxPoints, this::setMaxPoints),
        Setting.flag("steps-only", stepsOnlyTipText(), stepsOnly, this::setStepsOnly),
        Setting.text("loss", lossTipText(), "", loss, this::setLoss),
        Setting.text("exposure", exposureTipText(), "", exposure, this::setExposure)));
    settings.forEach(Setting::hiddenAtDefault);
    return settings;
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    ObjectInputStream.GetField stored = in.readFields();
    maxSize = stored.get("maxSize", 0);
    increasing = (String) stored.get("increasing", "");
    decreasing = (String) stored.get("decreasing", "");
    scale = (String) stored.get("scale", "");
    spread = stored.get("spread", false);
    maxPoints = stored.get("maxPoints", 0);
    stepsOnly = stored.get("stepsOnly", false);
    loss = (String) stored.get("loss", "");
    exposure = (String) stored.get("exposure", "");
    takeLimitsFrom(stored);
  }

  @Override
  protected String summary() {
    return "Rules whose whole points add up, with a table that turns the total into a probability; or for a "
        + "numeric class, amounts that add up or factors that multiply. It needs no tuning. "
        + "Rules are chosen much as in this paper:";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return paper(
        TechnicalInformation.Type.INPROCEEDINGS,
        "Fan Yang and Pierre Le Bodic and Michael Kamp and Mario Boley",
        "Orthogonal Gradient Boosting for Simpler Additive Rule Ensembles",
        "International Conference on Artificial Intelligence and Statistics",
        "2024");
  }

  /** The entries of all lookups, which are not among the conditions. */
  public double measureNumLookupEntries() {
    return lookupEntries();
  }

  @Override
  public Enumeration<String> enumerateMeasures() {
    List<String> names = Collections.list(super.enumerateMeasures());
    names.add(ENTRIES);
    return Collections.enumeration(names);
  }

  @Override
  public double getMeasure(String name) {
    return ENTRIES.equalsIgnoreCase(name) ? measureNumLookupEntries() : super.getMeasure(name);
  }

  public int getMaxSize() {
    return maxSize;
  }

  public void setMaxSize(int maxSize) {
    this.maxSize = maxSize;
  }

  public String maxSizeTipText() {
    return "At most so many conditions and lookup entries in the whole scorecard; 0 sets no limit.";
  }

  public String getIncreasing() {
    return increasing;
  }

  public void setIncreasing(String increasing) {
    this.increasing = increasing;
  }

  public String increasingTipText() {
    return "Columns with which the probability or the number may only rise: names or positions, with commas between.";
  }

  public String getDecreasing() {
    return decreasing;
  }

  public void setDecreasing(String decreasing) {
    this.decreasing = decreasing;
  }

  public String decreasingTipText() {
    return "Columns with which the probability or the number may only fall.";
  }

  public String getScale() {
    return scale;
  }

  public void setScale(String scale) {
    this.scale = scale;
  }

  public String scaleTipText() {
    return "A higher score is safer: 600:50:20 is 600 points at odds of 50 to 1, which double every 20.";
  }

  public boolean getSpread() {
    return spread;
  }

  public void setSpread(boolean spread) {
    this.spread = spread;
  }

  public String spreadTipText() {
    return "Share the starting points among the characteristics.";
  }

  public int getMaxPoints() {
    return maxPoints;
  }

  public void setMaxPoints(int maxPoints) {
    this.maxPoints = maxPoints;
  }

  public String maxPointsTipText() {
    return "A bedside score: from 0, with 1 to so many points for an item; 0 sets no limit.";
  }

  public boolean getStepsOnly() {
    return stepsOnly;
  }

  public void setStepsOnly(boolean stepsOnly) {
    this.stepsOnly = stepsOnly;
  }

  public String stepsOnlyTipText() {
    return "Only bands and adjustments: no slopes, and no lookups.";
  }

  public String getLoss() {
    return loss;
  }

  public void setLoss(String loss) {
    this.loss = loss;
  }

  public String lossTipText() {
    return "For a numeric class: squared adds amounts, and poisson multiplies factors. If empty, the data choose.";
  }

  public String getExposure() {
    return exposure;
  }

  public void setExposure(String exposure) {
    this.exposure = exposure;
  }

  public String exposureTipText() {
    return "For a numeric class: the attribute that it is in proportion to, such as the years insured.";
  }

  @Override
  public String targetTipText() {
    return "The class that the points speak for. If empty, the rarer of two, or else all classes.";
  }

  // The annotation keeps these out of the Explorer's form.

  @Override
  @ProgrammaticProperty
  public boolean getUnordered() {
    return super.getUnordered();
  }

  @Override
  @ProgrammaticProperty
  public String getVote() {
    return super.getVote();
  }

  @Override
  @ProgrammaticProperty
  public String getProbability() {
    return super.getProbability();
  }

  @Override
  @ProgrammaticProperty
  public boolean getShrinkage() {
    return super.getShrinkage();
  }

  @Override
  @ProgrammaticProperty
  public boolean getPoints() {
    return super.getPoints();
  }

  public static void main(String[] words) {
    runClassifier(new Scorecard(), words);
  }
}
