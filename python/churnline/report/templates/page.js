const renderChart = (element, chart) => vegaEmbed(element, chart, { actions: false, renderer: "svg" });

for (const figure of document.querySelectorAll("figure")) {
  renderChart(figure, JSON.parse(figure.textContent));
}
