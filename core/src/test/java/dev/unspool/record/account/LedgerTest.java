package dev.unspool.record.account;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final long PERIOD = 1000;
  private final Ledger ledger = new Ledger(PERIOD);

  private long run(int tid, String name, int samples, long count) {
    for (int i = 0; i < samples; i++) {
      ledger.sampled(tid, PERIOD);
    }
    return ledger.settle(tid, name, count);
  }

  @Test
  void threadsShorterThanAPeriodGetAllOfTheirTime() {
    long paid = 0;
    for (int tid = 1; tid <= 100; tid++) {
      paid += run(tid, "short", 0, 700);
    }
    assertThat(paid).isEqualTo(70_000);
  }

  @Test
  void threadsWithNamesOfTheirOwnLoseOnlyTheFirstFew() {
    long paid = 0;
    for (int tid = 1; tid <= 100; tid++) {
      paid += run(tid, "Thread-" + tid, 0, 700);
    }
    assertThat(paid).isEqualTo(98 * 700);
  }

  @Test
  void theEndOfALongThreadIsNotWorthARow() {
    assertThat(run(1, "main", 1000, 1_000_999)).isZero();
    assertThat(ledger.restOf(1_005_000)).isZero();
    assertThat(ledger.restOf(1_050_000)).isEqualTo(50_000);
  }

  @Test
  void aTickThatWentToASiblingIsNotPaidAgain() {
    assertThat(run(1, "reader", 60, 50_000)).isZero();
    assertThat(run(2, "writer", 40, 55_000)).isEqualTo(5_000);
    assertThat(ledger.recorded()).isEqualTo(105_000);
  }
}
