package wekaseco;

import java.util.ArrayList;
import java.util.List;

/** A learner that searches a beam of rules, guided by a heuristic. */
@SuppressWarnings("this-escape") // the defaults that subclasses give are constants
public abstract class BeamClassifier extends LimitedClassifier {
  private static final long serialVersionUID = 1L;

  private String heuristic = defaultHeuristic();
  private int beamWidth = defaultBeamWidth();

  protected abstract String defaultHeuristic();

  protected abstract int defaultBeamWidth();

  @Override
  protected List<Setting> ownSettings() {
    List<Setting> settings = new ArrayList<>();
    settings.add(Setting.text("H", heuristicTipText(), defaultHeuristic(), heuristic, this::setHeuristic));
    settings.add(Setting.integer("B", beamWidthTipText(), defaultBeamWidth(), beamWidth, this::setBeamWidth));
    settings.addAll(super.ownSettings());
    return settings;
  }

  public String getHeuristic() {
    return heuristic;
  }

  public void setHeuristic(String heuristic) {
    this.heuristic = heuristic;
  }

  public String heuristicTipText() {
    return "Search heuristic, as NAME or NAME:VALUE, such as laplace or m-estimate:10; FILE.py:FUNCTION "
        + "is your own. 'wekaseco seco --help' lists the names.";
  }

  public int getBeamWidth() {
    return beamWidth;
  }

  public void setBeamWidth(int beamWidth) {
    this.beamWidth = beamWidth;
  }

  public String beamWidthTipText() {
    return "Rules kept at each step of the search.";
  }
}
