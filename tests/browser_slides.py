"""Give a lecture, as `browser.py` does for each in a report's folder. Each yields faults."""

from browser_controls import DRAWN

ROOM = {"width": 1280, "height": 720}
FAULTS = """async ([index, label]) => {
    Reveal.slide(index, 0, 99);
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    const sheet = Reveal.getCurrentSlide().querySelector('.sheet'), faults = [];
    const content = sheet.querySelector('.content'), room = content.getBoundingClientRect();
    if (room.right > innerWidth || room.bottom > sheet.lastChild.getBoundingClientRect().top)
        faults.push('leaves the screen');
    for (const node of content.querySelectorAll('p, li, table, img, input, .claim, .live, mjx-math')) {
        const box = node.getBoundingClientRect();
        const out = Math.max(room.top - box.top, box.right - room.right, box.bottom - room.bottom);
        if (box.width && out > 4) faults.push(`${node.localName} overflows`);
    }
    if (Number(content.style.zoom || 1) < 0.9) faults.push('fits only by shrinking');
    if (/\\\\[a-z(]|\\$|\\{\\{/.test(sheet.innerText)) faults.push('raw markup');
    if (sheet.parentNode.querySelector('mjx-merror, .math:not(:has(mjx-container))'))
        faults.push('maths is not typeset');
    const sizes = [...content.querySelectorAll('.picture img, .live text, .live small')].map(node => {
        const { width, height } = node.getBoundingClientRect();
        if (node.src) return label * Math.min(width, height * node.naturalWidth / node.naturalHeight);
        return parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom;
    });
    if (Math.min(...sizes) < 18) faults.push(`labels of ${Math.min(...sizes).toFixed(1)} px`);
    const notes = sheet.nextSibling.textContent;
    if (notes.split('Test:').length <= content.querySelectorAll('.claim').length)
        faults.push("the notes give a claim's result without its test");
    return faults;
}"""
UNDER_NOTES = """() => {
    const [a, b] = ['section.present .sheet', '.speaker-notes'].map(
        css => document.querySelector(css).getBoundingClientRect());
    return a.right > b.left + 1 && a.bottom > b.top + 1;
}"""
SLIDER, CHART = "section.present .live input", "section.present .live-chart"


def _place(page):
    return page.evaluate("Reveal.getIndices().h")


def _nudge(slider):
    slider.press("ArrowRight" if slider.input_value() == "1" else "ArrowLeft")


def _sliders(page):
    index = _place(page)
    for slider in page.locator(SLIDER).all():
        before = page.inner_html(CHART)
        _nudge(slider)
        if _place(page) != index or page.inner_html(CHART) == before:
            yield "an arrow does not move a slider's figure, and that alone"
    for key in ("Space", "PageDown") if page.locator(SLIDER).count() else ():
        last = page.evaluate("Reveal.isLastSlide()")
        page.locator(SLIDER).first.press(key)
        if _place(page) == index and not last:
            yield f"a focused slider blocks {key}"
        page.evaluate("index => (document.activeElement.blur(), Reveal.slide(index))", index)


def _notes(page):
    for size in {"width": 1024, "height": 768}, ROOM:
        page.set_viewport_size(size)
        page.wait_for_timeout(100)  # so that the new size is not what lays the slide out
        page.keyboard.press("n")
        if page.evaluate(UNDER_NOTES):
            yield f"the notes cover the slide at {size['width']} px"
        page.keyboard.press("n")


def _speaker(page):
    """The first slider is moved before the speaker's window opens, in it, and in the room."""
    live = "[...Reveal.getSlides()].findIndex(slide => slide.querySelector('.live'))"
    if (index := page.evaluate(live)) < 0:
        return
    page.evaluate("index => Reveal.slide(index)", index)
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    speaker = popup.value.frame_locator("#current-slide iframe").locator(SLIDER).first
    room = page.locator(SLIDER).first
    for where, slider in ("earlier", None), ("by the speaker", speaker), ("in the room", room):
        if slider:
            _nudge(slider)
        for _ in range(50):
            if len({each.get_attribute("aria-valuetext") for each in (room, speaker)}) == 1:
                break
            page.wait_for_timeout(200)
        else:
            yield f"a slider moved {where} does not move in the other window"
    popup.value.close()


def lecture(page, label):
    """`label` is the size of a still figure's labels, as a share of its width."""
    page.wait_for_function(DRAWN)
    for index in range(page.evaluate("Reveal.getTotalSlides()")):
        faults = [*page.evaluate(FAULTS, [index, label]), *_sliders(page)]
        yield from (f"slide {index + 1}: {fault}" for fault in faults)
    yield from _notes(page)
    yield from _speaker(page)
