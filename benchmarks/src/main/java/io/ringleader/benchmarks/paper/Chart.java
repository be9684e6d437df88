package io.ringleader.benchmarks.paper;

import com.google.common.primitives.Doubles;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.plot.CombinedRangeXYPlot;
import org.jfree.chart.plot.DefaultDrawingSupplier;
import org.jfree.chart.plot.SeriesRenderingOrder;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;
import org.jspecify.annotations.Nullable;

/** Log-log line charts of a count against the cluster's size, as panels that share one scale. */
final class Chart {
  /** A log scale has no zero, so zero is drawn one decade below 1, and labelled 0. */
  private static final double ZERO = 0.1;

  /** Lines that pass this leave the chart, or VariableSpeeds would flatten all the others. */
  private static final double CEILING = 2e7;

  private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 15);
  private static final Color GRID = new Color(0xDDDDDD);

  /** Okabe and Ito's colours, which readers with colour blindness can tell apart. */
  private static final int[] PALETTE = {
    0xD55E00, 0x000000, 0x0072B2, 0x009E73, 0xE69F00, 0xCC79A7, 0x56B4E9, 0x999999
  };

  private final String title;
  private final String quantity;
  private final Map<String, XYSeriesCollection> panels = new LinkedHashMap<>();
  private double highest = 10;
  private double lowest = 1;

  Chart(String title, String quantity) {
    this.title = title + ", by cluster size n";
    this.quantity = quantity;
  }

  /**
   * Every panel must be given its lines in the same order. The first is drawn bold. A null count is
   * a gap.
   */
  void add(String panel, String line, int n, @Nullable Number count) {
    XYSeriesCollection lines = panels.computeIfAbsent(panel, name -> new XYSeriesCollection());
    if (lines.getSeriesIndex(line) < 0) {
      lines.addSeries(new XYSeries(line));
    }
    if (count == null) {
      lines.getSeries(line).add(n, null);
      return;
    }
    double value = Doubles.constrainToRange(count.doubleValue(), ZERO, Double.MAX_VALUE);
    lines.getSeries(line).add(n, value);
    highest = Math.max(highest, value);
    lowest = Math.min(lowest, value);
  }

  void write(Path file) throws IOException {
    LogAxis counts = axis(quantity);
    counts.setRange(lowest / 1.5, Math.min(highest * 1.5, CEILING));
    CombinedRangeXYPlot plot = new CombinedRangeXYPlot(counts);
    plot.setGap(18);
    panels.forEach((name, lines) -> plot.add(panel(name, lines)));
    plot.setFixedLegendItems(plot.getSubplots().get(0).getLegendItems());

    JFreeChart chart = new JFreeChart(title, FONT.deriveFont(Font.BOLD, 18), plot, true);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(8, 4, 8, 12));
    chart.getLegend().setItemFont(FONT);
    chart.getLegend().setItemLabelPadding(new RectangleInsets(2, 4, 2, 16));
    ChartUtils.saveChartAsPNG(file.toFile(), chart, 1280, 560);
  }

  private static XYPlot panel(String name, XYSeriesCollection lines) {
    XYLineAndShapeRenderer renderer = new XYLineAndShapeRenderer();
    for (int i = 0; i < lines.getSeriesCount(); i++) {
      renderer.setSeriesPaint(i, new Color(PALETTE[i]));
      renderer.setSeriesShape(i, DefaultDrawingSupplier.DEFAULT_SHAPE_SEQUENCE[i]);
      renderer.setSeriesStroke(i, new BasicStroke(i == 0 ? 7 : 1.6f));
    }
    XYPlot panel = new XYPlot(lines, axis(name), null, renderer);
    panel.setSeriesRenderingOrder(SeriesRenderingOrder.FORWARD);
    panel.setDomainGridlinePaint(GRID);
    panel.setRangeGridlinePaint(GRID);
    panel.setDomainGridlineStroke(new BasicStroke());
    panel.setRangeGridlineStroke(new BasicStroke());
    return panel;
  }

  private static LogAxis axis(String label) {
    LogAxis axis = new LogAxis(label);
    axis.setTickUnit(new NumberTickUnit(1, NumberFormat.getIntegerInstance(Locale.US), 9));
    axis.setNumberFormatOverride(NumberFormat.getIntegerInstance(Locale.US));
    axis.setLabelFont(FONT);
    axis.setTickLabelFont(FONT.deriveFont(13f));
    return axis;
  }
}
