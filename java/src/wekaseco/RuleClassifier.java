package wekaseco;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.core.AdditionalMeasureProducer;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.Randomizable;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformation.Field;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.core.WekaException;

/**
 * A wekaseco learner as a Weka classifier. A subclass names the learner, adds its own settings and cites
 * its paper. Saved models hold the fields of both, so never rename or retype one.
 */
@SuppressWarnings("this-escape") // the defaults that subclasses give are constants
public abstract class RuleClassifier extends AbstractClassifier
    implements AdditionalMeasureProducer, Randomizable, TechnicalInformationHandler, WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;
  private static final String RULES = "measureNumRules";
  private static final String CONDITIONS = "measureNumConditions";

  private int seed = 1;
  private boolean unordered;
  private String vote = defaultVote();
  private String probability = defaultProbability();
  private boolean shrinkage;
  private boolean relativeWeights;
  private boolean countWeights;
  private String use = "";
  private boolean points;
  private String policy = "";
  private String cutoff = "";
  private String top = "";
  private String costs = "";
  private RuleModel model;

  /** The learner's name on wekaseco's command line. */
  protected abstract String learnerName();

  /** The options besides those that this class has. */
  protected abstract List<Setting> ownSettings();

  /** What the learner does, for the Explorer's About box. */
  protected abstract String summary();

  protected String defaultVote() {
    return "best";
  }

  protected String defaultProbability() {
    return "naive";
  }

  /** Whether -U, -vote, -probability, -shrinkage and -points apply. */
  protected boolean hasVotes() {
    return true;
  }

  protected static TechnicalInformation paper(
      TechnicalInformation.Type type, String authors, String title, String venue, String year) {
    TechnicalInformation paper = new TechnicalInformation(type);
    paper.setValue(Field.AUTHOR, authors);
    paper.setValue(Field.TITLE, title);
    paper.setValue(type == TechnicalInformation.Type.ARTICLE ? Field.JOURNAL : Field.BOOKTITLE, venue);
    paper.setValue(Field.YEAR, year);
    return paper;
  }

  public String globalInfo() {
    return summary()
        + " Learning needs Python with wekaseco; a saved model does not. String attributes are left out.\n\n"
        + getTechnicalInformation();
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities capabilities = super.getCapabilities();
    capabilities.disableAll();
    capabilities.enable(Capability.NOMINAL_ATTRIBUTES);
    capabilities.enable(Capability.NUMERIC_ATTRIBUTES);
    capabilities.enable(Capability.DATE_ATTRIBUTES);
    capabilities.enable(Capability.STRING_ATTRIBUTES);
    capabilities.enable(Capability.MISSING_VALUES);
    capabilities.enable(Capability.NOMINAL_CLASS);
    capabilities.enable(Capability.UNARY_CLASS);
    capabilities.enable(Capability.MISSING_CLASS_VALUES);
    capabilities.setMinimumNumberInstances(1);
    return capabilities;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    model = null;
    getCapabilities().testWithFail(data);
    List<String> words = settingWords();
    words.add(0, learnerName());
    if (getDebug()) {
      words.add("-output-debug-info");
    }
    model = learn(words, data);
  }

  RuleModel learn(List<String> words, Instances data) throws Exception {
    return Requests.learn(words, data);
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return built().distributionFor(row);
  }

  /** The model's own probabilities, which a policy, a cut-off or costs leave as they are. */
  public double[] probabilitiesForInstance(Instance row) throws Exception {
    return built().probabilitiesFor(row);
  }

  private RuleModel built() throws WekaException {
    if (model == null) {
      throw new WekaException("There are no rules yet; build the classifier first.");
    }
    return model;
  }

  @Override
  public String toString() {
    return model == null ? getClass().getSimpleName() + ": No model built yet." : model + "\n";
  }

  @Override
  public String getRevision() {
    return Installation.version();
  }

  /** The number of rules, with the default rule. */
  public double measureNumRules() {
    return model == null ? Double.NaN : model.ruleCount();
  }

  public double measureNumConditions() {
    return model == null ? Double.NaN : model.conditionCount();
  }

  protected double lookupEntries() {
    return model == null ? Double.NaN : model.lookupEntries();
  }

  @Override
  public Enumeration<String> enumerateMeasures() {
    return Collections.enumeration(Arrays.asList(RULES, CONDITIONS));
  }

  @Override
  public double getMeasure(String name) {
    if (RULES.equalsIgnoreCase(name)) {
      return measureNumRules();
    }
    if (CONDITIONS.equalsIgnoreCase(name)) {
      return measureNumConditions();
    }
    String names = String.join(" and ", Collections.list(enumerateMeasures()));
    throw new IllegalArgumentException("The measures are " + names + ", not " + name);
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = new ArrayList<>();
    for (Setting setting : settings()) {
      options.add(setting.describe());
    }
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public void setOptions(String[] words) throws Exception {
    settings().forEach(setting -> setting.dropSecondDash(words));
    for (Setting setting : settings()) {
      setting.takeFrom(words);
    }
    super.setOptions(words);
    Utils.checkForRemainingOptions(words);
  }

  @Override
  public String[] getOptions() {
    List<String> words = settingWords();
    Collections.addAll(words, super.getOptions());
    return words.toArray(new String[0]);
  }

  private List<String> settingWords() {
    List<String> words = new ArrayList<>();
    for (Setting setting : settings()) {
      words.addAll(setting.words());
    }
    return words;
  }

  private List<Setting> settings() {
    List<Setting> settings = new ArrayList<>(ownSettings());
    settings.add(Setting.integer("S", seedTipText(), 1, seed, this::setSeed));
    settings.add(
        Setting.flag("relative-weights", relativeWeightsTipText(), relativeWeights, this::setRelativeWeights));
    settings.add(Setting.flag("count-weights", countWeightsTipText(), countWeights, this::setCountWeights));
    settings.add(Setting.text("use", useTipText(), "", use, this::setUse).hiddenAtDefault());
    settings.add(Setting.text("policy", policyTipText(), "", policy, this::setPolicy).hiddenAtDefault());
    settings.add(Setting.text("cutoff", cutoffTipText(), "", getCutoff(), this::setCutoff).hiddenAtDefault());
    settings.add(Setting.text("top", topTipText(), "", getTop(), this::setTop).hiddenAtDefault());
    settings.add(Setting.text("costs", costsTipText(), "", getCosts(), this::setCosts).hiddenAtDefault());
    for (Setting setting : voteSettings()) {
      // One that a program has set is passed on, for Python to refuse.
      if (hasVotes() || !setting.isAtDefault()) {
        settings.add(setting);
      }
    }
    return settings;
  }

  private List<Setting> voteSettings() {
    return Arrays.asList(
        Setting.flag("U", unorderedTipText(), unordered, this::setUnordered),
        Setting.text("vote", voteTipText(), defaultVote(), vote, this::setVote).hiddenAtDefault(),
        Setting.text("probability", probabilityTipText(), defaultProbability(), probability, this::setProbability),
        Setting.flag("shrinkage", shrinkageTipText(), shrinkage, this::setShrinkage),
        Setting.flag("points", pointsTipText(), points, this::setPoints));
  }

  /** Called on every model that is loaded. */
  protected Object readResolve() {
    settings().forEach(Setting::resetIfAbsent);
    return this;
  }

  @Override
  public String debugTipText() {
    return "Print each step of the search to the console; for SeCo, CN2 and SmoothedJRip.";
  }

  @Override
  public int getSeed() {
    return seed;
  }

  @Override
  public void setSeed(int seed) {
    this.seed = seed;
  }

  public String seedTipText() {
    return "Seed of the learner's random choices.";
  }

  public boolean getRelativeWeights() {
    return relativeWeights;
  }

  public void setRelativeWeights(boolean relativeWeights) {
    this.relativeWeights = relativeWeights;
  }

  public String relativeWeightsTipText() {
    return "Instance weights are a survey's or boosting's, not counts of instances.";
  }

  public boolean getCountWeights() {
    return countWeights;
  }

  public void setCountWeights(boolean countWeights) {
    this.countWeights = countWeights;
  }

  public String countWeightsTipText() {
    return "Instance weights are counts of instances, whatever they look like.";
  }

  public String getUse() {
    return use;
  }

  public void setUse(String use) {
    this.use = use;
  }

  public String useTipText() {
    return "Attributes to learn from even if they look like identifiers.";
  }

  public String getPolicy() {
    return policy;
  }

  public void setPolicy(String policy) {
    this.policy = policy;
  }

  public String policyTipText() {
    return "A file of rules to keep. The rest is learned around them.";
  }

  public String getCutoff() {
    return cutoff;
  }

  public void setCutoff(String cutoff) {
    this.cutoff = cutoff;
  }

  public String cutoffTipText() {
    return "Predict this class from this probability, as in fraud=0.2.";
  }

  public String getTop() {
    return top;
  }

  public void setTop(String top) {
    this.top = top;
  }

  public String topTipText() {
    return "Choose the cut-off that flags this percentage of the instances, as in fraud=10.";
  }

  public String getCosts() {
    return costs;
  }

  public void setCosts(String costs) {
    this.costs = costs;
  }

  public String costsTipText() {
    return "Predict at the least expected cost: fraud=5, a matrix such as [0 5; 1 0], or a file of costs.";
  }

  public boolean getUnordered() {
    return unordered;
  }

  public void setUnordered(boolean unordered) {
    this.unordered = unordered;
  }

  public String unorderedTipText() {
    return "Learn unordered rules, for every class against the rest, instead of a list.";
  }

  public String getVote() {
    return vote;
  }

  public void setVote(String vote) {
    this.vote = vote;
  }

  public String voteTipText() {
    return "How unordered rules combine: best, mean or sum.";
  }

  public String getProbability() {
    return probability;
  }

  public void setProbability(String probability) {
    this.probability = probability;
  }

  public String probabilityTipText() {
    return "A rule's probabilities: naive, laplace or m:VALUE, such as m:5.";
  }

  public boolean getPoints() {
    return points;
  }

  public void setPoints(boolean points) {
    this.points = points;
  }

  public String pointsTipText() {
    return "Fit points to the rules, which makes them a scorecard.";
  }

  public boolean getShrinkage() {
    return shrinkage;
  }

  public void setShrinkage(boolean shrinkage) {
    this.shrinkage = shrinkage;
  }

  public String shrinkageTipText() {
    return "Blend a rule's probabilities with those of its prefixes.";
  }
}
