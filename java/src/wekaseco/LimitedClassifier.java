package wekaseco;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.ArrayList;
import java.util.List;

/** A learner that takes the limits and the class weights. */
public abstract class LimitedClassifier extends RuleClassifier {
  private static final long serialVersionUID = 1L;

  private int maxRules;
  private int maxConditions;
  private double minSupport;
  private String classWeight = "";
  private String target = "";

  @Override
  protected List<Setting> ownSettings() {
    List<Setting> settings = new ArrayList<>();
    settings.add(Setting.integer("max-rules", maxRulesTipText(), 0, maxRules, this::setMaxRules));
    settings.add(Setting.integer("max-conditions", maxConditionsTipText(), 0, maxConditions, this::setMaxConditions));
    settings.add(Setting.number("min-support", minSupportTipText(), 0, minSupport, this::setMinSupport));
    settings.add(Setting.text("class-weight", classWeightTipText(), "", classWeight, this::setClassWeight));
    settings.add(Setting.text("target", targetTipText(), "", target, this::setTarget));
    settings.forEach(Setting::hiddenAtDefault);
    return settings;
  }

  /** The migration of models saved up to release 0.2.0, which hold these fields among those of a subclass. */
  protected void takeLimitsFrom(ObjectInputStream.GetField stored) throws IOException, ClassNotFoundException {
    if (stored.getObjectStreamClass().getField("maxRules") != null) {
      maxRules = stored.get("maxRules", 0);
      maxConditions = stored.get("maxConditions", 0);
      minSupport = stored.get("minSupport", 0.0);
      classWeight = (String) stored.get("classWeight", "");
      target = (String) stored.get("target", "");
    }
  }

  public int getMaxRules() {
    return maxRules;
  }

  public void setMaxRules(int maxRules) {
    this.maxRules = maxRules;
  }

  public String maxRulesTipText() {
    return "At most so many rules, with the default rule or the start; 0 sets no limit.";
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
    return "Least rows, of the side that it speaks for, under a rule; below 1, a share of all rows.";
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
    return "If not empty, the rules or the points are about this class only.";
  }
}
