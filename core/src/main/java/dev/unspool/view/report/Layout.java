package dev.unspool.view.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the text of a report is set.
 *
 * @param separator what stands between columns, if not two spaces
 * @param widths of the first columns; 0 for one that fits its content
 * @param screenWidth the length to which lines are cut by shortening names; 0 for none
 */
public record Layout(@Nullable String separator, List<Integer> widths, int screenWidth) {}
