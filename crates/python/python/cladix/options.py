"""The keywords of each step. This file is written by `write_options.py`."""

import os
from collections.abc import Iterable
from typing import Any, TypedDict

# A name or a number; some keywords take a list of them, and some a dictionary.
Value = str | float | Iterable[Any]
# A column's name or its number from 1, or else a value for each item.
Column = str | int | Iterable[Any]
# A path, or the content: a frame, a list of pairs, or a list of lines.
File = str | os.PathLike[str] | Iterable[Any]


class Input(TypedDict, total=False):
    #: What the input is: table, distances, similarities, words, texts or trees
    kind: Value | None
    #: The items are in columns
    transpose: bool
    #: The column of labels, or none
    label: Column | None
    #: Cluster only these columns; 2..101 and jan..dec are ranges
    columns: Value | None
    #: Leave these columns out
    ignore: Value | None
    #: Leave these items out
    drop: Value | None
    #: A column of known groups to compare a cut with; it is not clustered
    truth: Column | None
    #: Names for the items, one per line
    labels: File | None
    #: A table of further columns, matched by the labels in its first
    annotations: File | None
    #: Cluster the columns that `annotate` or `colour_by` name, too
    also_cluster: bool
    #: The markers of a missing cell, in place of the usual ones
    na: Value | None
    #: Columns of categories, even if they hold numbers
    factors: Value | None
    #: A column of categories with an order; give it again for another
    ordered: Value | None
    #: Tell upper from lower case, in categories and in texts
    keep_case: bool
    #: Take categories that differ only in letter case as one
    fold_case: bool
    #: The table has one row for each cell, in these columns
    long: Value | None
    #: The value in a list of pairs [default: the third column]
    value: Column | None
    #: What settles a pair that differs by direction
    both_ways: Value | None
    #: The value of a pair that is left out or NA, or of a cell that `long` lacks
    absent: float | None
    #: Whether the first row holds names
    header: Value | None
    #: Skip this many lines above the table
    skip: int | None
    #: What becomes of rows that look like totals: skip or keep
    totals: Value | None
    #: The character between cells, or tab or space
    separator: Value | None
    #: The decimal mark: point or comma
    decimal: Value | None
    #: The text encoding if it is not UTF-8, such as windows-1252
    encoding: str | None
    #: The sheet of a workbook
    sheet: str | None
    #: Which tree of a file with several, from 1
    tree: int | None
    #: Names for the rows of an NPY or Matrix Market file [default: features.tsv, genes.tsv or
    #: peaks.bed beside a .mtx]
    row_names: File | None
    #: Names for its columns [default: barcodes.tsv beside it]
    column_names: File | None
    #: Keep the N most frequent terms, or all [default: 500]
    most_frequent: int | str | None
    mfw: int | str | None
    #: Count runs of N characters instead of words
    ngrams: int | None
    #: Count runs of N words
    word_ngrams: int | None
    #: Count just the terms in this file
    vocabulary: File | None
    #: Remove a language's stop words, or those in a file
    stop_words: File | None
    #: Reduce words to their stems
    stem: Value | None
    #: Keep only terms that this share of the documents use
    cull: float | None
    #: Cut each document, or one file, into segments of N words
    segment: int | None
    #: What a cell holds: counts, relative or tfidf
    weighting: Value | None


class Settings(TypedDict, total=False):
    #: euclidean, cityblock, cosine, correlation, abs-correlation, jaccard, gower, eder, letters,
    #: levenshtein, or another of SciPy's names [default: euclidean; eder for texts]
    metric: Value | None
    #: Minkowski's power
    p: float | None
    #: single, complete, average, weighted, ward, ward-d, centroid, median, flexible, diana or
    #: hdbscan [default: average; ward for texts]
    method: Value | None
    #: Merge only neighbours: in the order of the rows, among the N nearest, or as a file of pairs
    #: of labels lists them
    connect: File | None
    #: Measure two neighbouring clusters across all their members, or only across their edges, as
    #: scikit-learn does
    across: Value | None
    #: Flexible linkage's parameter, from -1 to below 1 [default: -0.25]
    beta: float | None
    #: The items within a core distance under hdbscan, with the item itself [default: the cut's N,
    #: or else 5]
    min_samples: int | None
    #: Where neighbours are screened: cpu or gpu
    device: Value | None
    #: In the order given: log, log2, log10, log1p, sqrt, add:N; for each item total, total:N,
    #: hellinger, chord, clr; for each column centre, rank
    transform: Value | None
    #: Cluster on the N columns of greatest variance
    top_features: int | None
    #: Scale each column: none, z or range
    scale: Value | None
    #: Scale each item: none, z or range
    scale_rows: Value | None
    #: As how many copies some columns count; the others have 1
    column_weights: Value | None
    #: Cluster on the first N principal components
    pca: int | None
    #: The column of as how many copies each item counts; it is not clustered
    row_weights: Column | None
    #: What to do about missing cells: drop-rows, drop-columns, pairwise or mean
    missing: Value | None
    #: The largest share of its cells that a row may lack under pairwise [default: 0.5]
    max_missing: float | None
    #: The order of the leaves: merge, count, distance, input or optimal
    order: Value | None
    #: auto, matrix, points, kodama or textbook
    engine: Value | None
    #: single or double
    precision: Value | None
    #: The most memory for a tree's matrix and lists, such as 500MB [default: 4GB]
    max_memory: Value | None
    #: The number of threads [default: one for each core]
    threads: int | None
    #: The seed of every random choice
    seed: int | None


class Cutting(TypedDict, total=False):
    #: The number of clusters; auto, a range such as 2..30 or a list such as 3,4,8 takes the best
    #: silhouette, but cut writes all of a list; gap, the largest gap
    k: Value | None
    #: Cut at this height
    height: float | None
    #: Cut where a merge's inconsistency, at depth 2, is above this
    inconsistency: float | None
    #: Cut into clusters of at most N items
    max_size: int | None
    #: Cut wherever both parts keep at least N items
    min_size: int | None
    #: Take the most lasting clusters of at least N items, as HDBSCAN does; the rest are in cluster
    #: 0
    stable: int | None
    #: Which groups `stable` takes: eom, the most lasting; leaf, those that never split [default:
    #: eom]
    selection: Value | None
    #: Take tight branches of at least N items, by the dynamic tree cut; the rest are in cluster 0
    dynamic: int | None
    #: How readily `dynamic` splits [default: 1]
    deep_split: Value | None


class Style(TypedDict, total=False):
    #: The title of the figure
    title: str | None
    #: Its size, such as 1200x800 (pixels), 180x120mm or 7x5in [default: what the labels need]
    size: Value | None
    #: Pixels to the inch in PNG and JPEG [default: 200, or 100 for a size in pixels]
    dpi: float | None
    #: The size of the text, in points
    font_size: float | None
    #: The colour of the text: any CSS colour
    text_colour: Value | None
    text_color: Value | None
    #: The colours of the clusters: safe, husl, tab10, Set2, a colour map, or a list of colours
    palette: Value | None
    #: The colours of an annotation, such as species:husl or species:setosa=red,virginica=blue
    annotation_palette: Value | None
    #: Leave out the text at the foot of the figure; notes still go to standard error
    no_footnote: bool


class Tree(Input, Settings, Cutting, Style, total=False):
    #: Draw the condensed tree of the stable cut in place of the dendrogram
    condensed: bool
    #: Where the root is: top, bottom, left, right or fan [default: top, or left for a consensus]
    orientation: Value | None
    #: Colour the labels by this column, which is not clustered
    colour_by: Column | None
    color_by: Column | None
    #: Show these columns as strips; they are not clustered without also_cluster=True [default:
    #: `truth`, or all of `annotations`]
    annotate: Value | None
    #: Leave the labels out of the figure
    no_labels: bool
    #: Draw only the top P clusters, with their sizes
    truncate: int | None
    #: What to write on the branches: support, length or none
    branch_text: Value | None
    #: A merge that is lower than one below it: keep, or raise to that height [default: raise under
    #: `connect`]
    inversions: Value | None


class Cut(Input, Settings, Cutting, total=False):
    #: Give every row and column of the input as it was typed, then its cluster and silhouette
    with_data: bool
    #: Give only the clusters of two or more, the largest first
    groups: bool
    #: Save the preparation and the clusters, for `cladix assign`
    save_model: File | None


class Assign(Input, Settings, total=False):
    #: Give every row and column of the input as it was typed, then the results
    with_data: bool


class Distances(Input, Settings, Cutting, Style, total=False):
    #: In a figure, keep the items in their order and draw no tree
    no_cluster: bool
    #: Show these columns as strips; they are not clustered without also_cluster=True [default:
    #: `truth`, or all of `annotations`]
    annotate: Value | None
    #: viridis, magma, vlag, coolwarm, RdBu and more; _r reverses [default: RdBu_r for signed data,
    #: else viridis]
    colour_map: Value | None
    color_map: Value | None
    cmap: Value | None
    #: The value that gets the first colour
    colour_min: float | None
    color_min: float | None
    vmin: float | None
    #: The value that gets the last colour
    colour_max: float | None
    color_max: float | None
    vmax: float | None
    #: The colour of missing cells
    missing_colour: Value | None
    missing_color: Value | None
    #: The title of the colour bar
    bar_title: str | None
    #: Write each value in its cell
    values: bool
    #: Leave these parts out of the figure
    hide: Value | None


class Score(Input, Settings, Cutting, Style, total=False):
    #: Draw the silhouette plot of the best k, not curves over k; a single cut always does
    silhouettes: bool


class Methods(Input, Settings, Cutting, Style, total=False):
    pass


class Profile(Input, Settings, Cutting, Style, total=False):
    #: How many columns, categories and words to give for each cluster [default: 5]
    top: int | None


class Heatmap(Input, Settings, Cutting, Style, total=False):
    #: Leave the rows, the columns or both in their order
    no_cluster: Value | None
    #: Show the cells on another scale than they are clustered on: none, z, range, row-z or row-
    #: range
    show_scale: Value | None
    #: What the CSV holds
    export: Value | None
    #: A ready-made tree of the rows, as Newick or a saved tree
    row_tree: File | None
    #: Cluster and show only the N most variable rows
    most_variable_rows: int | None
    #: Split the rows by this annotation, and cluster each part
    split_by: Column | None
    #: Label the rows by this annotation
    label_by: Column | None
    #: Label only these rows
    label_rows: Value | None
    #: A ready-made tree of the columns
    column_tree: File | None
    #: The metric for the columns [default: that of the rows, where it suits columns]
    column_metric: Value | None
    #: The method for the columns [default: that of the rows]
    column_method: Value | None
    #: Cut the columns into N clusters
    column_k: int | None
    #: A table of strips for the columns, matched by the names in its first column
    column_annotations: File | None
    #: Show only the N most variable columns; the rows are still clustered on all
    most_variable: int | None
    most_variable_columns: int | None
    #: Split the columns by this annotation of theirs, and cluster each part
    column_split_by: Column | None
    #: Label the columns by this annotation of theirs
    column_label_by: Column | None
    #: Label only these columns
    label_columns: Value | None
    #: Show these columns as strips; they are not clustered without also_cluster=True [default:
    #: `truth`, or all of `annotations`]
    annotate: Value | None
    #: viridis, magma, vlag, coolwarm, RdBu and more; _r reverses [default: RdBu_r for signed data,
    #: else viridis]
    colour_map: Value | None
    color_map: Value | None
    cmap: Value | None
    #: The value that gets the first colour
    colour_min: float | None
    color_min: float | None
    vmin: float | None
    #: The value that gets the last colour
    colour_max: float | None
    color_max: float | None
    vmax: float | None
    #: The colour of missing cells
    missing_colour: Value | None
    missing_color: Value | None
    #: The title of the colour bar
    bar_title: str | None
    #: Write each value in its cell
    values: bool
    #: Leave these parts out of the figure
    hide: Value | None


class Scatter(Input, Settings, Cutting, Style, total=False):
    #: pca, factors, pcoa or columns [default: by the kind of data]
    view: Value | None
    #: Colour the points by this column, which is not clustered; clusters then show as shapes
    colour_by: Column | None
    color_by: Column | None
    #: Leave the labels out of the figure
    no_labels: bool


class Consensus(Input, Settings, Cutting, Style, total=False):
    #: The number of replicates [default: 100, or one for each band or setting]
    iterations: int | None
    #: The share of replicates that a clade needs: 1 is strict, 0 greedy
    cutoff: float | None
    #: Take this share of the columns, without replacement
    fraction: float | None
    #: Take them with replacement
    replace: bool
    #: Instead of resampling, vary bands (of the most frequent words), settings (the listed metrics
    #: and methods) or order (of the rows)
    vary: Value | None
    #: Give the full data's tree, with the support for its clades
    support: bool
    #: Give the full data's tree, with AU p-values from the multiscale bootstrap
    au: bool
    #: Give for each pair of items the share of replicates that put them in one cluster
    together: bool
    #: Save only replicates A to B - 1, counted from 0, as JSON to be joined later
    replicates: Value | None
    #: Count given trees as rooted
    rooted: bool
    #: Count given trees as unrooted
    unrooted: bool
    #: Where the root is: top, bottom, left, right or fan [default: top, or left for a consensus]
    orientation: Value | None
    #: Colour the labels by this column, which is not clustered
    colour_by: Column | None
    color_by: Column | None
    #: Show these columns as strips; they are not clustered without also_cluster=True [default:
    #: `truth`, or all of `annotations`]
    annotate: Value | None
    #: Leave the labels out of the figure
    no_labels: bool
    #: Draw only the top P clusters, with their sizes
    truncate: int | None
    #: What to write on the branches: support, length or none
    branch_text: Value | None
    #: A merge that is lower than one below it: keep, or raise to that height [default: raise under
    #: `connect`]
    inversions: Value | None
    #: viridis, magma, vlag, coolwarm, RdBu and more; _r reverses [default: RdBu_r for signed data,
    #: else viridis]
    colour_map: Value | None
    color_map: Value | None
    cmap: Value | None
    #: The value that gets the first colour
    colour_min: float | None
    color_min: float | None
    vmin: float | None
    #: The value that gets the last colour
    colour_max: float | None
    color_max: float | None
    vmax: float | None
    #: The colour of missing cells
    missing_colour: Value | None
    missing_color: Value | None
    #: The title of the colour bar
    bar_title: str | None
    #: Write each value in its cell
    values: bool
    #: Leave these parts out of the figure
    hide: Value | None


class Compare(Input, Settings, Cutting, Style, total=False):
    #: The trees whose branches may turn: both, first, second or none [default: those without an
    #: `order`]
    untangle: Value | None
    #: Which tree of the second file, from 1 [default: `tree`]
    second_tree: int | None
    #: Colour the labels by this column, which is not clustered
    colour_by: Column | None
    color_by: Column | None
    #: Show these columns as strips; they are not clustered without also_cluster=True [default:
    #: `truth`, or all of `annotations`]
    annotate: Value | None
    #: Leave the labels out of the figure
    no_labels: bool


class Steps(Input, Settings, Style, total=False):
    pass


class Terms(Input, Settings, total=False):
    pass


class Report(Input, Settings, Cutting, Style, total=False):
    #: Show these columns as strips; they are not clustered without also_cluster=True [default:
    #: `truth`, or all of `annotations`]
    annotate: Value | None
