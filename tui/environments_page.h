/* What the environments have to say: about the whole registry, and about one entry. */
#pragma once

#include "tui/app.h"

Page *environments_page(const App *app);
/* Where it is proven, which ones hold it back, and what would settle that. Nothing if there is just one. */
void environments_describe_entry(const App *app, const Assessment *assessment, Page *page);
