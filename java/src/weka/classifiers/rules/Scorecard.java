package weka.classifiers.rules;

import java.util.Arrays;
import java.util.List;
import weka.core.TechnicalInformation;
import weka.gui.ProgrammaticProperty;
import wekaseco.RuleClassifier;
import wekaseco.Setting;

/** `wekaseco scorecard`, in Weka. */
public class Scorecard extends RuleClassifier {
  private static final long serialVersionUID = 1L;

  private int maxSize;
  private String increasing = "";
  private String decreasing = "";
  private int maxRules;
  private int maxConditions;
  private double minSupport;
  private String classWeight = "";
  private String target = "";

  @Override
  protected String learnerName() {
    return "scorecard";
  }

  @Override
  protected boolean hasVotes() {
    return false;
  }

  @Override
  protected List<Setting> ownSettings() {
    List<Setting> settings = Arrays.asList(
        Setting.integer("max-size", maxSizeTipText(), 0, maxSize, this::setMaxSize),
        Setting.text("increasing", increasingTipText(), "", increasing, this::setIncreasing),
        Setting.text("decreasing", decreasingTipText(), "", decreasing, this::setDecreasing),
        Setting.integer("max-rules", maxRulesTipText(), 0, maxRules, this::setMaxRules),
        Setting.integer("max-conditions", maxConditionsTipText(), 0, maxConditions, this::setMaxConditions),
        Setting.number("min-support", minSupportTipText(), 0, minSupport, this::setMinSupport),
        Setting.text("class-weight", classWeightTipText(), "", classWeight, this::setClassWeight),
        Setting.text("target", targetTipText(), "", target, this::setTarget));
    settings.forEach(Setting::hiddenAtDefault);
    return settings;
  }

  @Override
  protected String summary() {
    return "Rules whose whole points add up, with a table that turns the total into a probability. It needs no "
        + "tuning. Rules are chosen much as in this paper:";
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

  public int getMaxSize() {
    return maxSize;
  }

  public void setMaxSize(int maxSize) {
    this.maxSize = maxSize;
  }

  public String maxSizeTipText() {
    return "At most so many conditions in the whole scorecard; 0 sets no limit.";
  }

  public String getIncreasing() {
    return increasing;
  }

  public void setIncreasing(String increasing) {
    this.increasing = increasing;
  }

  public String increasingTipText() {
    return "Columns with which the probability may only rise: names or positions, with commas between.";
  }

  public String getDecreasing() {
    return decreasing;
  }

  public void setDecreasing(String decreasing) {
    this.decreasing = decreasing;
  }

  public String decreasingTipText() {
    return "Columns with which the probability may only fall.";
  }

  public int getMaxRules() {
    return maxRules;
  }

  public void setMaxRules(int maxRules) {
    this.maxRules = maxRules;
  }

  public String maxRulesTipText() {
    return "At most so many rules, with the start; 0 sets no limit.";
  }

  public int getMaxConditions() {
    return maxConditions;
  }

  public void setMaxConditions(int maxConditions) {
    this.maxConditions = maxConditions;
  }

  public String maxConditionsTipText() {
    return "At most so many conditions in one rule; 0 sets no limit.";
  }

  public double getMinSupport() {
    return minSupport;
  }

  public void setMinSupport(double minSupport) {
    this.minSupport = minSupport;
  }

  public String minSupportTipText() {
    return "Least rows, of the side that it speaks for, under a rule; below 1, a share of all rows.";
  }

  public String getClassWeight() {
    return classWeight;
  }

  public void setClassWeight(String classWeight) {
    this.classWeight = classWeight;
  }

  public String classWeightTipText() {
    return "Multiplies the odds of classes: empty, balanced, or weights such as fraud=5.";
  }

  public String getTarget() {
    return target;
  }

  public void setTarget(String target) {
    this.target = target;
  }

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

  public static void main(String[] words) {
    runClassifier(new Scorecard(), words);
  }
}
