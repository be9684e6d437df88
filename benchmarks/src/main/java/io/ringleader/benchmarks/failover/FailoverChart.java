package io.ringleader.benchmarks.failover;

import java.awt.Color;
import java.awt.Font;
import java.awt.Paint;
import java.io.IOException;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.CombinedRangeCategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws median and worst failover on a logarithmic scale, with a panel for each signal. */
final class FailoverChart {
  // Median, then worst.
  private static final List<Color> OURS = List.of(new Color(0x1f66b3), new Color(0xa6c8ec));
  private static final List<Color> PEERS = List.of(new Color(0x666666), new Color(0xcccccc));
  private static final Font TITLE = new Font(Font.SANS_SERIF, Font.BOLD, 15);
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
  private static final DecimalFormatSymbols SYMBOLS = DecimalFormatSymbols.getInstance(Locale.ROOT);

  private FailoverChart() {}

  /** Writes nothing if no failover was measured. */
  static void write(SortedMap<Cell, Sample> samples, Path file) throws IOException {
    List<Map.Entry<Cell, Sample>> timed =
        samples.entrySet().stream()
            .filter(entry -> entry.getValue().median(Metric.FAILOVER_MS) > 0)
            .toList();
    if (timed.isEmpty()) {
      return;
    }
    LogAxis time = timeAxis(timed.stream().map(Map.Entry::getValue).toList());
    CombinedRangeCategoryPlot panels = new CombinedRangeCategoryPlot(time);
    for (Fault fault : Fault.values()) {
      var bars = timed.stream().filter(entry -> entry.getKey().fault() == fault).toList();
      if (!bars.isEmpty()) {
        panels.add(panel(fault, bars, time.getLowerBound()), bars.size());
      }
    }
    panels.setOrientation(PlotOrientation.HORIZONTAL);
    panels.setRangeAxisLocation(AxisLocation.BOTTOM_OR_LEFT);
    panels.setGap(14);
    JFreeChart chart =
        new JFreeChart(
            "Time without a leader: median (dark) and worst (light)", TITLE, panels, false);
    chart.setBackgroundPaint(Color.WHITE);
    ChartUtils.saveChartAsPNG(file.toFile(), chart, 960, 160 + 34 * timed.size());
  }

  private static LogAxis timeAxis(List<Sample> samples) {
    double least =
        samples.stream().mapToDouble(s -> s.median(Metric.FAILOVER_MS)).min().orElseThrow();
    double most =
        samples.stream().mapToDouble(s -> s.worst(Metric.FAILOVER_MS)).max().orElseThrow();
    LogAxis axis =
        new LogAxis("Milliseconds from the signal to the successor's callback (log scale)");
    axis.setRange(Math.pow(10, Math.floor(Math.log10(least))), 2 * most);
    axis.setTickUnit(new NumberTickUnit(1));
    axis.setNumberFormatOverride(new DecimalFormat("#,##0.##", SYMBOLS));
    axis.setLabelFont(TEXT);
    axis.setTickLabelFont(TEXT);
    return axis;
  }

  private static CategoryPlot panel(Fault fault, List<Map.Entry<Cell, Sample>> bars, double base) {
    DefaultCategoryDataset data = new DefaultCategoryDataset();
    for (Map.Entry<Cell, Sample> bar : bars) {
      Sample sample = bar.getValue();
      String label =
          (bar.getKey().subject().isRingleader() ? "Ringleader " : "")
              + bar.getKey().label()
              + (sample.failures() > 0 ? " (" + sample.failures() + " failed)" : "");
      data.addValue(sample.median(Metric.FAILOVER_MS), "median", label);
      data.addValue(sample.worst(Metric.FAILOVER_MS), "worst", label);
    }
    BarRenderer renderer =
        new BarRenderer() {
          @Override
          public Paint getItemPaint(int row, int column) {
            return (bars.get(column).getKey().subject().isRingleader() ? OURS : PEERS).get(row);
          }
        };
    renderer.setBase(base);
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setItemMargin(0);
    renderer.setDefaultItemLabelGenerator(
        new StandardCategoryItemLabelGenerator("{2}", new DecimalFormat("#,##0.0", SYMBOLS)));
    renderer.setDefaultItemLabelsVisible(true);
    renderer.setDefaultPositiveItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    CategoryAxis systems = new CategoryAxis(fault.title);
    systems.setLabelFont(TEXT.deriveFont(Font.BOLD));
    systems.setTickLabelFont(TEXT);
    systems.setMaximumCategoryLabelWidthRatio(0.5f);
    systems.setLowerMargin(0.02);
    systems.setUpperMargin(0.02);
    return new CategoryPlot(data, systems, null, renderer);
  }
}
