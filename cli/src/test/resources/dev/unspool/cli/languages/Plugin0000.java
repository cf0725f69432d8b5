public class Plugin0000 implements Runnable {
  static volatile long sink;

  static void inner0000() { for (int i = 0; i < 1000; i++) sink++; }
  static void outer0000() { inner0000(); }

  public void run() { for (int i = 0; i < 2000; i++) outer0000(); }
}
