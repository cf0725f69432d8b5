package dev.unspool.stack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.stack.LanguageFrames.Level;
import dev.unspool.stack.LanguageFrames.Routine;
import java.util.List;
import org.junit.jupiter.api.Test;

class LanguageFramesTest {
  private final LanguageFrames frames = new LanguageFrames();

  @Test
  void anAddressKeepsItsFrameWhenItIsMovedBackIntoItsCall() {
    long address = Language.PYTHON.addressOf(7);
    assertThat(Language.frameAt(address)).isEqualTo(Language.frameAt(address - 1)).isEqualTo(7);
  }

  @Test
  void aFrameThatARecordingDefinesBadlyHasNoNames() {
    frames.define(0, new Routine("f", "", 0));
    frames.define(0, new Level(0, 1, LanguageFrames.NONE));
    frames.define(1, new Level(0, 1, 1));
    frames.define(2, new Level(9, 1, 0));
    frames.define(3, new Level(0, 1, 9));
    assertThat(frames.source(0)).extracting(SourceFrame::function).containsExactly("f");
    assertThat(List.of(frames.source(1), frames.source(2), frames.source(3)))
        .allMatch(List::isEmpty);
  }
}
