<!-- Written by `python -m generator` from the tools' declarations. -->
<macros>
    <xml name="--reference">
        <param argument="--reference" type="text" optional="true" label="Reference condition" help="Where the sheet has several conditions, the one whose samples make the lineage.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="--blacklist">
        <param argument="--blacklist" type="data" format="bed,encodepeak,interval,tabular" optional="true" multiple="true" label="Regions to leave out" help="Loci that overlap them are dropped. Use the ENCODE blacklist of your genome." />
    </xml>
    <xml name="--chrom-sizes">
        <param argument="--chrom-sizes" type="data" format="len,tabular,tsv" optional="true" label="Chromosome lengths" help="Loci are clipped to them." />
    </xml>
    <xml name="--loci">
        <param argument="--loci" type="data" format="bed,encodepeak,interval" optional="true" label="Loci" help="Your own BED file, in place of the master list." />
    </xml>
    <xml name="--calls">
        <param argument="--calls" type="data" format="tabular,tsv,csv" optional="true" label="Calls" help="@REQUIRED@ In place of peaks: loci by cell types, 0 or 1." />
    </xml>
    <xml name="--signal">
        <param argument="--signal" type="data" format="tabular,tsv,csv" optional="true" label="Signal table" help="In place of tracks: loci by cell types or by samples." />
    </xml>
    <xml name="--states">
        <param argument="--states" type="data" format="tabular,tsv,csv" optional="true" label="States table" help="In place of tracks: loci by cell types." />
    </xml>
    <xml name="--cell-types">
        <param argument="--cell-types" type="text" optional="true" label="Names of the cell types" help="Only for matrices without a header: one for each column. Put commas between the names.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="--counts">
        <param argument="--counts" type="data" format="tabular,tsv,csv" optional="true" label="Count table" help="@REQUIRED@ Raw counts, loci by samples, as from featureCounts." />
    </xml>
    <xml name="--cells">
        <param argument="--cells" type="data" format="h5ad,h5" optional="true" label="Matrix of single cells" help="@REQUIRED@ Raw counts at peaks: AnnData's .h5ad, or 10x's .h5 or matrix folder." />
    </xml>
    <xml name="--barcodes">
        <param argument="--barcodes" type="data" format="tabular,tsv,csv" optional="true" label="Table of barcodes" help="A header, then a row for each cell with its barcode and labels. An AnnData needs none." />
    </xml>
    <xml name="--by">
        <param argument="--by" type="text" optional="true" label="Column with each cell's type" help="Needed for single cells.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="PseudobulkSettings">
        <param argument="--replicate" type="text" optional="true" label="Column with each cell's replicate" help="Such as the animal or the culture. If empty, the column `replicate`, if there is one.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--batch" type="text" optional="true" label="Column with each cell's batch" help="A donor or protocol to adjust for. If empty, the column `batch`, if there is one.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--condition" type="text" optional="true" label="Column with each cell's condition" help="Such as a treatment. If empty, the column `condition`, if there is one.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--pool" type="boolean" truevalue="--pool" falsevalue="" checked="false" label="Make one sample of each cell type" help="Whatever other columns there are." />
        <param argument="--layer" type="text" optional="true" label="Layer of the AnnData with the raw counts" help="`raw` is .raw. If empty, X.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--min-cells" type="integer" min="1" value="10" label="Fewest cells of a cell type in the study" />
    </xml>
    <xml name="--tree">
        <param argument="--tree" type="data" format="newick,csv,tabular,tsv,txt" optional="true" label="Lineage tree" help="@REQUIRED@ One parent,child pair on each line, or Newick. Spell the cell types as your samples do." />
    </xml>
    <xml name="--root">
        <param argument="--root" type="text" optional="true" label="Root of the tree to infer, if none is given" help="The cell type from which all others descend. If empty, the steps that need a tree are left out.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="--motifs">
        <param argument="--motifs" type="data" format="txt" optional="true" label="Motifs" help="@REQUIRED@ A JASPAR, MEME, HOMER, CIS-BP or TRANSFAC file." />
    </xml>
    <xml name="--genome">
        <param argument="--genome" type="data" format="fasta,fasta.gz" optional="true" label="Genome" help="@REQUIRED@ FASTA of the build that the peaks were called on: plain, gzipped or bgzipped. It needs no index." />
    </xml>
    <xml name="--sequences">
        <param argument="--sequences" type="data" format="fasta,fasta.gz" optional="true" label="Sequences of the loci" help="@REQUIRED@ In place of the genome: FASTA with one record for each locus, named chrom:start-end." />
    </xml>
    <xml name="--regions">
        <param argument="--regions" type="data" format="bed,encodepeak,interval,tabular,vcf,vcf_bgzip,csv" optional="true" multiple="true" label="Region sets" help="ChIP-seq peaks, enhancers or other regions; or variants, as VCF or a table of chrom, pos and weight. Each set takes the name of its file." />
    </xml>
    <xml name="--genes">
        <param argument="--genes" type="data" format="gtf,gtf.gz,gff3,gff3.gz,bed,tabular" optional="true" label="Genes" help="GTF, GFF3, refFlat, or start sites as BED. Gives each locus its nearest gene." />
    </xml>
    <xml name="--expression">
        <param argument="--expression" type="data" format="tabular,tsv,csv" optional="true" label="Expression" help="Genes by cell types or by samples: counts, normalised values or their logs. Needs the genes." />
    </xml>
    <xml name="--gene-sets">
        <param argument="--gene-sets" type="data" format="txt" optional="true" multiple="true" label="Gene sets" help="A GMT file, such as MSigDB's. Needs the genes." />
    </xml>
    <xml name="--promoters">
        <param argument="--promoters" type="data" format="bed,encodepeak,interval,tabular" optional="true" label="Known promoters" help="To overlap with the loci near start sites. Needs the genes." />
    </xml>
    <xml name="--enhancers">
        <param argument="--enhancers" type="data" format="bed,encodepeak,interval,tabular" optional="true" label="Known enhancers" help="To overlap with the loci far from start sites. Needs the genes." />
    </xml>
    <xml name="--title">
        <param argument="--title" type="text" value="chromlineage report" optional="true" label="Title of the report">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="other_options">
        <param argument="--keep-samples" type="boolean" truevalue="--keep-samples" falsevalue="" checked="false" label="Keep samples that look broken" help="They are named in a warning, but neither refused nor left out." />
        <param argument="--resamples" type="integer" min="0" max="1000" optional="true" label="Measure stability on this many random halves of the genome" help="Such as 20. If empty, stability is not measured." />
        <param argument="--comparable" type="boolean" truevalue="--comparable" falsevalue="--no-comparable" checked="true" label="Cluster, and infer a tree, on evidence that is comparable between samples" help="Otherwise on the calls alone, as published; the results may then follow depth." />
        <param argument="--anndata" type="boolean" truevalue="--anndata" falsevalue="" checked="false" label="Also gather the results in export-anndata/study.h5ad" />
        <param argument="--seed" type="integer" min="0" value="0" label="Random seed" help="The same seed gives the same result." />
    </xml>
    <xml name="MasterListSettings">
        <param argument="--method" type="select" label="How peaks become loci">
            <option value="auto" selected="true">auto: around summits if every file has them, else merge</option>
            <option value="summit">summit: windows around summits, from left to right, as in George et al. 2021</option>
            <option value="union">union: merge overlapping peaks, as in Snapshot</option>
            <option value="iterative">iterative: windows around summits, strongest first, as in ArchR</option>
        </param>
        <param argument="--window" type="integer" min="1" value="500" label="Width of the windows around summits" />
    </xml>
    <xml name="BinarizeSettings">
        <param argument="--min-replicates" type="integer" min="1" optional="true" label="Replicates that must agree" help="If empty, half of a cell type's replicates, but at least two where it has two." />
    </xml>
    <xml name="QuantifySettings">
        <param argument="--min-mapq" type="integer" min="0" max="255" value="0" label="Least mapping quality of a BAM or CRAM read" />
        <param argument="--keep-duplicates" type="boolean" truevalue="--keep-duplicates" falsevalue="" checked="false" label="Count BAM and CRAM reads that are marked as duplicates" />
        <param argument="--insertions" type="boolean" truevalue="--insertions" falsevalue="" checked="false" label="Count Tn5 insertions" help="The two ends of each fragment, in place of the fragments." />
    </xml>
    <xml name="LocusClusterSettings">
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
    </xml>
    <xml name="TreeCoclusterSettings">
        <param argument="-k" type="text" optional="true" label="Numbers of cell type clusters" help="Such as 8, 2-12 or 3,8,12. If empty, 2-12, as far as the tree allows.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--effort" type="float" min="0" value="1.0" label="Effort to prove the cell type clusters optimal" help="Multiplies the work allowed; 0 gives local search alone." />
    </xml>
    <xml name="BranchesSettings">
        <param argument="--permutations" type="integer" min="0" max="100000" value="999" label="Shuffled trees to compare the lineage with" help="0 skips the test, as befits a tree that was inferred from these calls." />
    </xml>
    <xml name="SnapshotIndexSettings">
        <param argument="--min-size" type="integer" min="1" optional="true" label="Least loci in an index set" help="If empty, chosen from the sizes of the sets." />
        <param argument="--order" type="text" optional="true" label="Order of the cell types in the index" help="Any may be left out. Put commas between the names. If empty, the tree's order, with parents before children; else that of the columns.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--sub-lineage" type="text" optional="true" label="Index only this part of the lineage" help="A node, such as CMP, keeps it and its descendants. Further ones keep only the branches through them. Put commas between the names.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="QdaRescueSettings">
        <param argument="--rounds" type="integer" min="0" value="1" label="Rounds of rescue" help="0 moves no locus." />
        <param argument="--form" type="select" label="Form of the rescue">
            <option value="default" selected="true">default: change only the calls that the signal contradicts</option>
            <option value="preprint">preprint: as in Snapshot's preprint</option>
            <option value="2023">2023: as in Snapshot's 2023 release</option>
        </param>
        <param argument="--normalize" type="select" label="How to scale the signal">
            <option value="auto" selected="true">auto: by depth in the default form, and not at all in Snapshot's</option>
            <option value="none">none: not at all</option>
            <option value="depth">depth: by depth</option>
            <option value="quantile">quantile: to equal quantiles</option>
            <option value="s3norm">s3norm: as S3norm does</option>
        </param>
        <param argument="--meta-sets" type="integer" min="1" optional="true" label="Number of meta sets" help="If empty, chosen from the signal." />
        <param argument="--kmeans" type="integer" min="0" max="200" value="20" label="Clusters of k-means on the signal" help="To compare with the sets. 0 leaves it out." />
    </xml>
    <xml name="EnrichmentSettings">
        <param argument="--null" type="select" label="What each group's motifs and regions are compared with">
            <option value="matched" selected="true">matched: loci of like GC content and width, and for regions whole blocks of the genome</option>
            <option value="unmatched">unmatched: all loci one by one, so that GC-rich groups and clustered regions give false hits</option>
        </param>
        <param argument="--motif-loci" type="select" label="Where motifs are tested if genes are given">
            <option value="distal" selected="true">distal: loci over 3 kb from a start site</option>
            <option value="all">all: all loci</option>
        </param>
        <param argument="--export" type="boolean" truevalue="--export" falsevalue="" checked="false" label="Export each group with a matched background" help="BED and FASTA files for GREAT, HOMER or MEME." />
        <param argument="--motif-p" type="float" min="0" max="0.001" value="5e-06" label="P-value of a motif match" help="The chance that a position of random sequence matches on one strand." />
        <param argument="--background-gc" type="float" min="0.1" max="0.9" value="0.5" label="GC content of that random sequence" />
    </xml>
    <xml name="ExpressionSettings">
        <param argument="--expression-scale" type="select" label="Scale of the expression">
            <option value="auto" selected="true">auto: log2 if the values are negative, or fractions up to 30; else linear</option>
            <option value="linear">linear: counts, TPM or the like</option>
            <option value="log2">log2: their log2</option>
            <option value="ln">ln: their natural log, as from Seurat or Scanpy</option>
            <option value="log10">log10: their log10</option>
        </param>
        <param argument="--target-fdr" type="float" min="0" max="1" value="0.25" label="False discovery rate of the target genes" help="The share of a group's list that shuffled expression would give as well." />
    </xml>
    <xml name="--colors">
        <param argument="--colors" type="data" format="txt" optional="true" label="Colours of the chromatin states" help="On each line a state, and its colour as #E69F00 or 230,159,0." />
    </xml>
    <xml name="ReportSettings">
        <param argument="--per-group" type="integer" min="0" value="0" label="Groups that get figure files of their own" help="The largest of each grouping, with their trees, signal and states. The page shows every group in any case." />
        <param argument="--profiles" type="integer" min="0" value="0" label="Groups that get a heatmap of the signal around their loci" help="The largest of each grouping. Needs samples with signal tracks." />
    </xml>
    <xml name="pseudobulk/counts.tsv" token_name="counts">
        <data name="@NAME@" format="tabular" from_work_dir="out/pseudobulk/counts.tsv" label="Counts on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id" />
            </actions>
        </data>
    </xml>
    <xml name="levels/levels.tsv" token_name="levels">
        <data name="@NAME@" format="tabular" from_work_dir="out/levels/levels.tsv" label="Levels on ${on_string}">
            <yield />
        </data>
    </xml>
    <xml name="compare/differences.tsv" token_name="differences">
        <data name="@NAME@" format="tabular" from_work_dir="out/compare/differences.tsv" label="Loci that differ on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group,cell_type,condition,change,probability,log2_fold_change,q" />
            </actions>
        </data>
    </xml>
    <xml name="snapshot-index/groups.tsv" token_name="groups">
        <data name="@NAME@" format="tabular" from_work_dir="out/snapshot-index/groups.tsv" label="Index sets on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group" />
            </actions>
        </data>
    </xml>
    <xml name="qda-rescue/groups.tsv" token_name="groups">
        <data name="@NAME@" format="tabular" from_work_dir="out/qda-rescue/groups.tsv" label="Rescued index sets on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group,original_group,posterior" />
            </actions>
        </data>
    </xml>
    <xml name="branches/changes.tsv" token_name="changes">
        <data name="@NAME@" format="tabular" from_work_dir="out/branches/changes.tsv" label="Gained and lost loci on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group,parent,child,change,probability,log2_fold_change,q" />
            </actions>
        </data>
    </xml>
    <xml name="branches/branches.tsv" token_name="branches">
        <data name="@NAME@" format="tabular" from_work_dir="out/branches/branches.tsv" label="Gains and losses by branch on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="parent,child,via,gains,losses,differences,expected_gains,expected_losses,gains_group,losses_group,differences_group" />
            </actions>
        </data>
    </xml>
    <xml name="enrichment/nearest_genes.tsv" token_name="nearest_genes">
        <data name="@NAME@" format="tabular" from_work_dir="out/enrichment/nearest_genes.tsv" label="Nearest genes on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,gene,distance,location" />
            </actions>
        </data>
    </xml>
    <xml name="enrichment/gene_sets.tsv" token_name="gene_sets">
        <data name="@NAME@" format="tabular" from_work_dir="out/enrichment/gene_sets.tsv" label="Enriched gene sets on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="group,gene_set,loci,observed,expected,ratio,genes,p_loci,p_genes,p,q,leading_genes" />
            </actions>
        </data>
    </xml>
    <xml name="enrichment/regions.tsv" token_name="regions">
        <data name="@NAME@" format="tabular" from_work_dir="out/enrichment/regions.tsv" label="Enriched regions on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="group,regions,loci,observed,expected,ratio,p,q" />
            </actions>
        </data>
    </xml>
    <xml name="enrichment/motifs.tsv" token_name="motifs">
        <data name="@NAME@" format="tabular" from_work_dir="out/enrichment/motifs.tsv" label="Enriched motifs on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="group,motif_id,motif_name,score,p,q,size,loci,observed,expected,ratio,r,n" />
            </actions>
        </data>
    </xml>
    <xml name="expression/targets.tsv" token_name="targets">
        <data name="@NAME@" format="tabular" from_work_dir="out/expression/targets.tsv" label="Target genes on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="group,gene,log2_fold_change,correlation,q,loci,id,distance" />
            </actions>
        </data>
    </xml>
    <xml name="tree-cocluster/cell_clusters.tsv" token_name="cell_clusters">
        <data name="@NAME@" format="tabular" from_work_dir="out/tree-cocluster/cell_clusters.tsv" label="Cell type clusters on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="cell_type" />
            </actions>
        </data>
    </xml>
    <xml name="locus-cluster/groups.tsv" token_name="groups">
        <data name="@NAME@" format="tabular" from_work_dir="out/locus-cluster/groups.tsv" label="Locus clusters on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id,group,placement,confidence,group_name" />
            </actions>
        </data>
    </xml>
    <xml name="calls.tsv" token_name="calls">
        <data name="@NAME@" format="tabular" from_work_dir="out/calls.tsv" label="Calls on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="chrom,start,end,id" />
            </actions>
        </data>
    </xml>
    <xml name="export-anndata/study.h5ad" token_name="study">
        <data name="@NAME@" format="h5ad" from_work_dir="out/export-anndata/study.h5ad" label="AnnData of the study on ${on_string}">
            <yield />
        </data>
    </xml>
    <token name="@LINK_INPUTS@"><![CDATA[
#if $data.source == 'peaks'
    #silent $boxes.append(('--blacklist', 'Regions to leave out', $data.places.blacklist, 'file', False))
#end if
#if $data.source == 'peaks'
    #silent $boxes.append(('--chrom-sizes', 'Chromosome lengths', [$data.places.chrom_sizes], 'file', False))
#end if
#if $data.source == 'peaks'
    #silent $boxes.append(('--loci', 'Loci', [$data.places.loci], 'file', False))
#end if
#if $data.source == 'calls'
    #silent $boxes.append(('--calls', 'Calls', [$data.calls], 'file', True))
#end if
#if $data.source == 'calls'
    #silent $boxes.append(('--signal', 'Signal table', [$data.signal], 'file', False))
#end if
#if $data.source == 'calls'
    #silent $boxes.append(('--states', 'States table', [$data.states], 'file', False))
#end if
#if $data.source == 'counts'
    #silent $boxes.append(('--counts', 'Count table', [$data.counts], 'file', True))
#end if
#if $data.source == 'cells'
    #silent $boxes.append(('--cells', 'Matrix of single cells', [$data.cells], 'file', True))
#end if
#if $data.source == 'cells'
    #silent $boxes.append(('--barcodes', 'Table of barcodes', [$data.barcodes], 'file', False))
#end if
#if $lineage.source == 'history'
    #silent $boxes.append(('--tree', 'Lineage tree', [$lineage.tree], 'file', True))
#end if
#if $annotation.motif.source == 'scan'
    #silent $boxes.append(('--motifs', 'Motifs', [$annotation.motif.motifs], 'file', True))
#end if
#if $annotation.motif.source == 'scan' and $annotation.motif.reference.source == 'history'
    #silent $boxes.append(('--genome', 'Genome', [$annotation.motif.reference.genome], 'file', True))
#end if
#if $annotation.motif.source == 'scan' and $annotation.motif.reference.source == 'sequences'
    #silent $boxes.append(('--sequences', 'Sequences of the loci', [$annotation.motif.reference.sequences], 'file', True))
#end if
#silent $boxes.append(('--regions', 'Region sets', $annotation.regions, 'named', False))
#silent $boxes.append(('--genes', 'Genes', [$annotation.genes], 'file', False))
#silent $boxes.append(('--expression', 'Expression', [$annotation.expression], 'file', False))
#silent $boxes.append(('--gene-sets', 'Gene sets', $annotation.gene_sets, 'file', False))
#silent $boxes.append(('--promoters', 'Known promoters', [$annotation.promoters], 'file', False))
#silent $boxes.append(('--enhancers', 'Known enhancers', [$annotation.enhancers], 'file', False))
#silent $boxes.append(('--colors', 'Colours of the chromatin states', [$steps.report.colors], 'file', False))
@LINK_FILES@
    ]]></token>
    <token name="@COMMAND@"><![CDATA[
chromlineage run
@FILE_OPTIONS@
#if $data.source == 'peaks'
    #if $data.reference
        --reference $quote(str($data.reference))
    #end if
#end if
#if $data.source == 'calls'
    #if $data.cell_types
        --cell-types $quote(str($data.cell_types))
    #end if
#end if
#if $data.source == 'counts'
    #if $data.reference
        --reference $quote(str($data.reference))
    #end if
#end if
#if $data.source == 'cells'
    #if $data.by
        --by $quote(str($data.by))
    #end if
#end if
#if $data.source == 'cells'
    #if $data.summing.replicate
        --replicate $quote(str($data.summing.replicate))
    #end if
#end if
#if $data.source == 'cells'
    #if $data.summing.batch
        --batch $quote(str($data.summing.batch))
    #end if
#end if
#if $data.source == 'cells'
    #if $data.summing.condition
        --condition $quote(str($data.summing.condition))
    #end if
#end if
#if $data.source == 'cells'
    $data.summing.pool
#end if
#if $data.source == 'cells'
    #if $data.summing.layer
        --layer $quote(str($data.summing.layer))
    #end if
#end if
#if $data.source == 'cells'
    --min-cells $data.summing.min_cells
#end if
#if $data.source == 'cells'
    #if $data.summing.reference
        --reference $quote(str($data.summing.reference))
    #end if
#end if
#if $lineage.source == 'none'
    #if $lineage.root
        --root $quote(str($lineage.root))
    #end if
#end if
#if $title
    --title $quote(str($title))
#end if
$steps.keep_samples
#if str($steps.resamples)
    --resamples $steps.resamples
#end if
$steps.comparable
$steps.anndata
--seed $steps.seed
--method '$steps.loci.method'
--window $steps.loci.window
#if str($steps.loci.min_replicates)
    --min-replicates $steps.loci.min_replicates
#end if
--min-mapq $steps.loci.min_mapq
$steps.loci.keep_duplicates
$steps.loci.insertions
#if str($steps.clusters.fdr)
    --fdr $steps.clusters.fdr
#end if
--resolution $steps.clusters.resolution
--engine '$steps.clusters.engine'
$steps.clusters.refine
--min-cluster-size $steps.clusters.min_cluster_size
--min-open $steps.clusters.min_open
--graph-size $steps.clusters.graph_size
$steps.clusters.place
$steps.clusters.specific
#if $steps.cells.k
    -k $quote(str($steps.cells.k))
#end if
--effort $steps.cells.effort
--permutations $steps.cells.permutations
#if str($steps.index.min_size)
    --min-size $steps.index.min_size
#end if
#if $steps.index.order
    --order $quote(str($steps.index.order))
#end if
#if $steps.index.sub_lineage
    --sub-lineage $quote(str($steps.index.sub_lineage))
#end if
--rounds $steps.index.rounds
--form '$steps.index.form'
--normalize '$steps.index.normalize'
#if str($steps.index.meta_sets)
    --meta-sets $steps.index.meta_sets
#end if
--kmeans $steps.index.kmeans
--null '$steps.enrichment.null'
--motif-loci '$steps.enrichment.motif_loci'
$steps.enrichment.export
--motif-p $steps.enrichment.motif_p
--background-gc $steps.enrichment.background_gc
--expression-scale '$steps.expression.expression_scale'
--target-fdr $steps.expression.target_fdr
--per-group $steps.report.per_group
--profiles $steps.report.profiles
@THREADS@
    ]]></token>
</macros>
