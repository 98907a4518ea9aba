package wekaseco;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import weka.core.Option;
import weka.core.Utils;
import weka.core.WekaException;

/** An option of the command line, tied to a classifier's property. Python checks its range. */
public final class Setting {
  private final String name;
  private final String valueName;
  private final String help;
  private final String initial;
  private final String current;
  private final Consumer<String> setter;
  private boolean isHiddenAtDefault;

  private <T> Setting(
      String name, String valueName, String help, T initial, T current, Consumer<T> setter,
      Function<String, T> parser) {
    this.name = name;
    this.valueName = valueName;
    this.help = help;
    this.initial = String.valueOf(initial);
    this.current = Objects.toString(current, null);
    this.setter = text -> setter.accept(parser.apply(text));
  }

  public static Setting flag(String name, String help, boolean current, Consumer<Boolean> setter) {
    return new Setting(name, null, help, false, current, setter, Boolean::valueOf).hiddenAtDefault();
  }

  public static Setting text(String name, String help, String initial, String current, Consumer<String> setter) {
    return new Setting(name, "name", help, initial, current, setter, text -> text);
  }

  public static Setting integer(String name, String help, int initial, int current, Consumer<Integer> setter) {
    return new Setting(name, "whole number", help, initial, current, setter, Integer::valueOf);
  }

  public static Setting number(String name, String help, double initial, double current, Consumer<Double> setter) {
    return new Setting(name, "number", help, initial, current, setter, Double::valueOf);
  }

  /** For an option whose default is its absence. */
  public Setting hiddenAtDefault() {
    isHiddenAtDefault = true;
    return this;
  }

  Option describe() {
    if (valueName == null) {
      return new Option("\t" + help, name, 0, "-" + name);
    }
    return new Option("\t" + help + "\n\t(default: " + initial + ")", name, 1, "-" + name + " <" + valueName + ">");
  }

  /** A model that was saved before it had this option comes back without a value for it. */
  void resetIfAbsent() {
    if (current == null) {
      setter.accept(initial);
    }
  }

  boolean isAtDefault() {
    return current == null || current.equals(initial);
  }

  List<String> words() {
    if (isHiddenAtDefault && isAtDefault()) {
      return Collections.emptyList();
    }
    return valueName == null ? Collections.singletonList("-" + name) : Arrays.asList("-" + name, current);
  }

  /** Weka stops looking for options at the first word with two dashes. */
  void dropSecondDash(String[] words) {
    for (int i = 0; i < words.length; i++) {
      if (name.length() > 1 && words[i].equals("--" + name)) {
        words[i] = "-" + name;
      }
    }
  }

  /** Takes this option out of the words, or goes back to the default if it is not among them. */
  void takeFrom(String[] words) throws Exception {
    if (valueName == null) {
      setter.accept(String.valueOf(Utils.getFlag(name, words)));
      return;
    }
    String given = Utils.getOption(name, words);
    try {
      setter.accept(given.isEmpty() ? initial : given);
    } catch (NumberFormatException notANumber) {
      throw new WekaException("-" + name + " needs a " + valueName + " that Java can hold, not '" + given + "'.");
    }
  }
}
