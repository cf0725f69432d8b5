/* Counts the different words of a text, whatever their case. docs/walk-through.md finds out why
   that is slow. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 60000, SLOTS = 1 << 16 };

static char *table[SLOTS];

static char *invent_text(void) {
  char *text = calloc(WORDS, 8), *end = text;
  for (int i = 0; i < WORDS; i++) end += sprintf(end, "%c%x ", "Ww"[i % 2], rand() % 20000);
  return text;
}

static void to_lower_case(char *text) {
  for (size_t i = 0; i < strlen(text); i++) text[i] = tolower(text[i]);
}

static unsigned hash(const char *word) {
  unsigned sum = 0;
  while (*word) sum = 31 * sum + *word++;
  return sum;
}

static int is_new(char *word) {
  unsigned slot = hash(word) % SLOTS;
  while (table[slot] && strcmp(table[slot], word)) slot = (slot + 1) % SLOTS;
  if (table[slot]) return 0;
  table[slot] = word;
  return 1;
}

int main(void) {
  char *text = invent_text();
  to_lower_case(text);
  int count = 0;
  for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) count += is_new(word);
  printf("%d different words\n", count);
}
