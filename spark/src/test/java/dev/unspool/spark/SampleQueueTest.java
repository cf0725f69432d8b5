package dev.unspool.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Failure;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class SampleQueueTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4095, 4096, 4097, 8192, 50_000})
  void givesAllItemsInOrder(int count) {
    try (var items =
        new SampleQueue<Integer>(sink -> IntStream.range(0, count).forEach(sink::accept))) {
      for (int i = 0; i < count; i++) {
        assertThat(items.next()).isEqualTo(i);
      }
      assertThat(items.next()).isNull();
    }
  }

  @Test
  void throwsAFailureAfterTheItemsBeforeIt() {
    try (var items =
        new SampleQueue<String>(
            sink -> {
              sink.accept("first");
              throw new Failure("broken");
            })) {
      assertThat(items.next()).isEqualTo("first");
      assertThatThrownBy(items::next).isInstanceOf(Failure.class).hasMessage("broken");
    }
  }

  @Test
  void endsAProducerThatIsNoLongerNeeded() throws InterruptedException {
    AtomicReference<Thread> producer = new AtomicReference<>();
    AtomicInteger made = new AtomicInteger();
    try (var items =
        new SampleQueue<Integer>(
            sink -> {
              producer.set(Thread.currentThread());
              while (true) {
                sink.accept(made.incrementAndGet());
              }
            })) {
      assertThat(items.next()).isEqualTo(1);
    }
    producer.get().join();
    assertThat(made).hasValueLessThanOrEqualTo(4096);
  }
}
