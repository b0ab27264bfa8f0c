<!-- Written by `python -m generator` from the tools' declarations. -->
<macros>
    <xml name="--calls">
        <param argument="--calls" type="data" format="tabular,tsv,csv" optional="true" label="Calls" help="@REQUIRED@ Loci by cell types, 1 for open and 0 for closed." />
    </xml>
    <xml name="--levels">
        <param argument="--levels" type="data" format="tabular,tsv,csv" optional="true" label="Levels" help="levels.tsv, from the tool levels. With it, the result does not follow depth." />
    </xml>
    <xml name="--groups">
        <param argument="--groups" type="data" format="tabular,tsv,csv" optional="true" label="Groups of loci" help="@REQUIRED@ Locus clusters, index sets, or your own table with the columns chrom, start, end and group." />
    </xml>
    <xml name="--tree">
        <param argument="--tree" type="data" format="newick,csv,tabular,tsv,txt" optional="true" label="Lineage tree" help="@REQUIRED@ One parent,child pair on each line, or Newick. Spell the cell types as your samples do." />
    </xml>
    <xml name="--resamples">
        <param argument="--resamples" type="integer" min="2" max="1000" value="20" label="Random halves of the genome" help="More take longer and give steadier figures." />
    </xml>
    <xml name="other_options">
        <param argument="--cell-clusters" type="data" format="tabular,tsv,csv" optional="true" label="Cell type clusters" help="From tree-cocluster. If none are given, they are computed again." />
        <param argument="-k" type="text" optional="true" label="Numbers of cell type clusters" help="Such as 8, 2-12 or 3,8,12. If empty, 2-12, as far as the tree allows.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--effort" type="float" min="0" value="1.0" label="Effort to prove the cell type clusters optimal" help="Multiplies the work allowed; 0 gives local search alone." />
        <param argument="--fdr" type="float" min="0" max="0.5" optional="true" label="False discovery rate for joining two loci" help="If empty, the first of 0.001, 0.01, 0.05, 0.1 and 0.2 that connects 90% of the loci." />
        <param argument="--resolution" type="float" min="0.01" max="100" value="1.0" label="Resolution" help="Higher values give more and smaller clusters." />
        <param argument="--engine" type="select" label="Louvain library">
            <option value="networkit" selected="true">networkit: fast</option>
            <option value="python-louvain">python-louvain: much slower</option>
        </param>
        <param argument="--refine" type="boolean" truevalue="--refine" falsevalue="--no-refine" checked="true" label="Refine the clusters by likelihood, and on levels from counts or tracks" />
        <param argument="--min-cluster-size" type="integer" min="1" value="30" label="Least loci in a cluster" help="Smaller ones dissolve." />
        <param argument="--min-open" type="integer" min="1" value="3" label="Least cell types that a locus must be open in" help="Rarer loci join no shared cluster." />
        <param argument="--graph-size" type="integer" min="100" max="20000" value="4000" label="Most distinct rows in the graph" help="Larger studies are sampled." />
        <param argument="--place" type="boolean" truevalue="--place" falsevalue="--no-place" checked="true" label="Put loci that the graph leaves over into their most likely cluster" />
        <param argument="--specific" type="boolean" truevalue="--specific" falsevalue="--no-specific" checked="true" label="Give the loci of one cell type or a small clade groups of their own" />
        <param argument="--seed" type="integer" min="0" value="0" label="Random seed" help="The same seed gives the same result." />
    </xml>
    <xml name="cell_type_clusters.tsv" token_name="cell_type_clusters">
        <data name="@NAME@" format="tabular" from_work_dir="out/cell_type_clusters.tsv" label="Stability of the cell type clusters on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="k,cluster,size,stability,lowest,highest,stable,repeatability" />
            </actions>
        </data>
    </xml>
    <xml name="locus_groups.tsv" token_name="locus_groups">
        <data name="@NAME@" format="tabular" from_work_dir="out/locus_groups.tsv" label="Stability of the locus groups on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="group,size,stability,lowest,highest,stable" />
            </actions>
        </data>
    </xml>
    <token name="@LINK_INPUTS@"><![CDATA[
#silent $boxes.append(('--calls', 'Calls', [$calls], 'file', True))
#silent $boxes.append(('--levels', 'Levels', [$levels], 'file', False))
#silent $boxes.append(('--groups', 'Groups of loci', [$groups], 'file', True))
#if $lineage.source == 'history'
    #silent $boxes.append(('--tree', 'Lineage tree', [$lineage.tree], 'file', True))
#end if
#silent $boxes.append(('--cell-clusters', 'Cell type clusters', [$advanced.cell_clusters], 'file', False))
@LINK_FILES@
    ]]></token>
    <token name="@COMMAND@"><![CDATA[
chromlineage stability
@FILE_OPTIONS@
--resamples $resamples
#if $advanced.k
    -k $quote(str($advanced.k))
#end if
--effort $advanced.effort
#if str($advanced.fdr)
    --fdr $advanced.fdr
#end if
--resolution $advanced.resolution
--engine '$advanced.engine'
$advanced.refine
--min-cluster-size $advanced.min_cluster_size
--min-open $advanced.min_open
--graph-size $advanced.graph_size
$advanced.place
$advanced.specific
--seed $advanced.seed
@THREADS@
    ]]></token>
</macros>
