package weka.classifiers.rules;

import java.util.Arrays;
import java.util.List;
import weka.core.TechnicalInformation;
import wekaseco.RuleClassifier;
import wekaseco.Setting;

/** `wekaseco compact`, in Weka. */
public class CompactRules extends RuleClassifier {
  private static final long serialVersionUID = 1L;

  private double penalty = 1;
  private int maxSize;
  private int maxRules;
  private int maxConditions;
  private double minSupport;
  private String classWeight = "";
  private String target = "";
  private boolean noNegations;
  private boolean noSets;

  @Override
  protected String learnerName() {
    return "compact";
  }

  @Override
  protected String defaultVote() {
    return "mean";
  }

  @Override
  protected String defaultProbability() {
    return "m:2";
  }

  @Override
  protected List<Setting> ownSettings() {
    return Arrays.asList(
        Setting.number("penalty", penaltyTipText(), 1, penalty, this::setPenalty),
        Setting.integer("max-size", maxSizeTipText(), 0, maxSize, this::setMaxSize).hiddenAtDefault(),
        Setting.integer("max-rules", maxRulesTipText(), 0, maxRules, this::setMaxRules).hiddenAtDefault(),
        Setting.integer("max-conditions", maxConditionsTipText(), 0, maxConditions, this::setMaxConditions)
            .hiddenAtDefault(),
        Setting.number("min-support", minSupportTipText(), 0, minSupport, this::setMinSupport).hiddenAtDefault(),
        Setting.text("class-weight", classWeightTipText(), "", classWeight, this::setClassWeight).hiddenAtDefault(),
        Setting.text("target", targetTipText(), "", target, this::setTarget).hiddenAtDefault(),
        Setting.flag("no-negations", noNegationsTipText(), noNegations, this::setNoNegations),
        Setting.flag("no-sets", noSetsTipText(), noSets, this::setNoSets));
  }

  @Override
  protected String summary() {
    return "A few short rules, chosen to say what many bagged rule sets say. It needs no tuning. The bags use the "
        + "m-estimate of this study:";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return new SeCo().getTechnicalInformation();
  }

  public double getPenalty() {
    return penalty;
  }

  public void setPenalty(double penalty) {
    this.penalty = penalty;
  }

  public String penaltyTipText() {
    return "Scales the price of a condition: above 1 gives fewer rules, below 1 more.";
  }

  public int getMaxSize() {
    return maxSize;
  }

  public void setMaxSize(int maxSize) {
    this.maxSize = maxSize;
  }

  public String maxSizeTipText() {
    return "At most so many conditions in the whole model; 0 sets no limit.";
  }

  public int getMaxRules() {
    return maxRules;
  }

  public void setMaxRules(int maxRules) {
    this.maxRules = maxRules;
  }

  public String maxRulesTipText() {
    return "At most so many rules, with the default rule; 0 sets no limit.";
  }

  public int getMaxConditions() {
    return maxConditions;
  }

  public void setMaxConditions(int maxConditions) {
    this.maxConditions = maxConditions;
  }

  public String maxConditionsTipText() {
    return "At most so many conditions in a rule; 0 sets no limit.";
  }

  public double getMinSupport() {
    return minSupport;
  }

  public void setMinSupport(double minSupport) {
    this.minSupport = minSupport;
  }

  public String minSupportTipText() {
    return "Each rule covers at least so many rows of its class; below 1, that share of all rows.";
  }

  public String getClassWeight() {
    return classWeight;
  }

  public void setClassWeight(String classWeight) {
    this.classWeight = classWeight;
  }

  public String classWeightTipText() {
    return "Empty, balanced, or weights such as fraud=5,error=2.";
  }

  public String getTarget() {
    return target;
  }

  public void setTarget(String target) {
    this.target = target;
  }

  public String targetTipText() {
    return "If not empty, find where this class is concentrated.";
  }

  public boolean getNoNegations() {
    return noNegations;
  }

  public void setNoNegations(boolean noNegations) {
    this.noNegations = noNegations;
  }

  public String noNegationsTipText() {
    return "Use no != conditions.";
  }

  public boolean getNoSets() {
    return noSets;
  }

  public void setNoSets(boolean noSets) {
    this.noSets = noSets;
  }

  public String noSetsTipText() {
    return "Use no sets of values in a condition.";
  }

  public static void main(String[] words) {
    runClassifier(new CompactRules(), words);
  }
}
