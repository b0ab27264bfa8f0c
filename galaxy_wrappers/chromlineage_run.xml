<tool id="chromlineage_run" name="chromlineage run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>does the whole analysis, from peaks to the report</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/run.xml</import>
        <import>study.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-run"/>
    <expand macro="stage_samples"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@STAGE_STUDY@
@LINK_INPUTS@
@COMMAND@
    @STUDY_SAMPLES@
    @REPORT_FORMATS@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <expand macro="study_files"/>
    <inputs>
        <conditional name="data">
            <param name="source" type="select" label="Start from">
                <expand macro="study_sources"/>
                <option value="cells">Single cells</option>
            </param>
            <expand macro="study_cases"/>
            <when value="cells">
                <expand macro="--cells" optional="false"/>
                <expand macro="--barcodes"/>
                <expand macro="--by"/>
                <section name="summing" title="Replicates, conditions and layer" expanded="false">
                    <expand macro="PseudobulkParameters"/>
                    <expand macro="--reference"/>
                </section>
            </when>
        </conditional>
        <expand macro="optional_lineage" without="Infer it, or do without">
            <expand macro="--root"/>
        </expand>
        <expand macro="study_annotation"/>
        <expand macro="--title"/>
        <section name="steps" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
            <section name="loci" title="Loci and calls" expanded="false">
                <expand macro="MasterListParameters"/>
                <expand macro="BinarizeParameters"/>
                <expand macro="QuantifyParameters"/>
            </section>
            <section name="clusters" title="Locus clusters" expanded="false">
                <expand macro="LocusClusterParameters"/>
            </section>
            <section name="cells" title="Cell type clusters and branches" expanded="false">
                <expand macro="TreeCoclusterParameters"/>
                <expand macro="BranchesParameters"/>
            </section>
            <section name="index" title="Index sets and their rescue" expanded="false">
                <expand macro="SnapshotIndexParameters"/>
                <expand macro="QdaRescueParameters"/>
            </section>
            <section name="enrichment" title="Enrichment" expanded="false">
                <expand macro="EnrichmentParameters"/>
            </section>
            <section name="expression" title="Expression" expanded="false">
                <expand macro="ExpressionParameters"/>
            </section>
            <section name="report" title="Report" expanded="false">
                <expand macro="--colors"/>
                <expand macro="ReportParameters"/>
            </section>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="pseudobulk/counts.tsv" name="count_table">
            <filter>data['source'] == 'cells'</filter>
        </expand>
        <expand macro="levels/levels.tsv">
            <filter>data['source'] != 'calls' or data['signal']</filter>
        </expand>
        <expand macro="compare/differences.tsv">
            <filter>data.get('reference') or data.get('summing', {}).get('reference')</filter>
        </expand>
        <expand macro="snapshot-index/groups.tsv" name="index_sets"/>
        <expand macro="qda-rescue/groups.tsv" name="rescued_sets">
            <filter>data.get('signal') or data.get('tracks', {}).get('signal_tracks')</filter>
        </expand>
        <expand macro="branches/changes.tsv">
            <filter>lineage['source'] != 'none' or lineage['root']</filter>
        </expand>
        <expand macro="branches/branches.tsv">
            <filter>lineage['source'] != 'none' or lineage['root']</filter>
        </expand>
        <expand macro="enrichment/nearest_genes.tsv">
            <filter>annotation['genes']</filter>
        </expand>
        <expand macro="enrichment/gene_sets.tsv" name="gene_set_table">
            <filter>annotation['gene_sets']</filter>
        </expand>
        <expand macro="enrichment/regions.tsv" name="region_table">
            <filter>annotation['regions']</filter>
        </expand>
        <expand macro="enrichment/motifs.tsv" name="motif_table">
            <filter>annotation['motif']['source'] != 'none'</filter>
        </expand>
        <expand macro="expression/targets.tsv">
            <filter>annotation['expression']</filter>
        </expand>
        <expand macro="tree-cocluster/cell_clusters.tsv">
            <filter>lineage['source'] != 'none' or lineage['root']</filter>
        </expand>
        <expand macro="beds" directory="out/summarize/beds" label="Loci of each cluster"/>
        <expand macro="locus-cluster/groups.tsv"/>
        <expand macro="calls.tsv" name="calls_table"/>
        <expand macro="export-anndata/study.h5ad">
            <filter>steps['anndata']</filter>
        </expand>
        <expand macro="report_outputs"/>
    </outputs>
    <tests>
        <!-- The signal comes in another order than the peaks, and must agree with the calls of the same name. -->
        <test expect_num_outputs="14">
            <conditional name="data">
                <param name="source" value="peaks"/>
                <param name="peaks">
                    <collection type="list">
                        <element name="HSC" value="peaks/HSC.narrowPeak" ftype="encodepeak" dbkey="mm10"/>
                        <element name="it's &quot;MEP&quot;" value="peaks/MEP.narrowPeak" ftype="encodepeak" dbkey="mm10"/>
                        <element name="Ery/Mega +" value="peaks/Ery.narrowPeak" ftype="encodepeak" dbkey="mm10"/>
                        <element name="$(GMP)" value="peaks/GMP.narrowPeak" ftype="encodepeak" dbkey="mm10"/>
                    </collection>
                </param>
                <section name="tracks">
                    <param name="signal_tracks">
                        <collection type="list">
                            <element name="$(GMP)" value="signal/GMP.bw" ftype="bigwig"/>
                            <element name="Ery/Mega +" value="signal/Ery.bw" ftype="bigwig"/>
                            <element name="it's &quot;MEP&quot;" value="signal/MEP.bw" ftype="bigwig"/>
                            <element name="HSC" value="signal/HSC.bw" ftype="bigwig"/>
                        </collection>
                    </param>
                </section>
            </conditional>
            <conditional name="lineage">
                <param name="source" value="text"/>
                <param name="text" value="HSC,CMP&#10;CMP,it's &quot;MEP&quot;&#10;it's &quot;MEP&quot;,Ery/Mega +&#10;CMP,$(GMP)"/>
            </conditional>
            <section name="annotation">
                <conditional name="motif">
                    <param name="source" value="scan"/>
                    <param name="motifs" value="motifs.jaspar" ftype="txt"/>
                    <conditional name="reference">
                        <param name="source" value="cached"/>
                        <param name="build" value="simulated"/>
                    </conditional>
                </conditional>
            </section>
            <output name="pdf" ftype="pdf">
                <assert_contents>
                    <has_size min="20000"/>
                </assert_contents>
            </output>
            <output name="html" ftype="html">
                <assert_contents>
                    <has_text text="Ery/Mega +"/>
                    <has_text text="GATA-like"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" min="3"/>
            <output name="calls_table">
                <metadata name="dbkey" value="mm10"/>
                <assert_contents>
                    <has_line line="#chrom&#9;start&#9;end&#9;id&#9;$(GMP)&#9;Ery/Mega +&#9;HSC&#9;it's &quot;MEP&quot;"/>
                </assert_contents>
            </output>
            <output_collection name="beds" type="list" min="3"/>
            <output name="changes">
                <assert_contents>
                    <has_text text="&#9;CMP&#9;$(GMP)&#9;"/>
                </assert_contents>
            </output>
            <output name="rescued_sets">
                <assert_contents>
                    <has_text text="original_group"/>
                </assert_contents>
            </output>
            <output name="cell_clusters">
                <assert_contents>
                    <has_line_matching expression="it's &quot;MEP&quot;\t\d.*"/>
                </assert_contents>
            </output>
            <output name="motif_table">
                <assert_contents>
                    <has_line_matching expression="L\d+\t\w+\tGATA-like\t0\.\d+\t[\d.]+e-\d\d+\t.*" min="1"/>
                </assert_contents>
            </output>
            <output name="archive">
                <assert_contents>
                    <has_archive_member path="qda-rescue/cell_types.tsv">
                        <has_line_matching expression="\$\(GMP\)(\t\d+){4}\t0\.[7-9].*"/>
                    </has_archive_member>
                </assert_contents>
            </output>
        </test>
        <!-- From calls, with an inferred tree. -->
        <test expect_num_outputs="11">
            <conditional name="data">
                <param name="source" value="calls"/>
                <param name="calls" value="calls.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="lineage">
                <param name="source" value="none"/>
                <param name="root" value="HSC"/>
            </conditional>
            <section name="steps">
                <section name="cells">
                    <param name="k" value="3"/>
                </section>
            </section>
            <output name="groups">
                <assert_contents>
                    <has_line_matching expression=".*\tubiquitous\t.*" min="150" max="260"/>
                </assert_contents>
            </output>
            <output name="cell_clusters">
                <assert_contents>
                    <has_line_matching expression="cell_type\tk3"/>
                    <has_line_matching expression="Microglia\t\d"/>
                </assert_contents>
            </output>
            <output_collection name="beds" type="list" min="6"/>
            <output_collection name="figures" type="list" min="3"/>
        </test>
        <!-- From counts in two batches. -->
        <test expect_num_outputs="10">
            <conditional name="data">
                <param name="source" value="counts"/>
                <param name="counts" value="counts.tsv" ftype="tabular"/>
                <param name="replicates" value="condition_samples.tsv" ftype="tabular"/>
                <param name="reference" value="wild_type"/>
            </conditional>
            <conditional name="lineage">
                <param name="source" value="none"/>
            </conditional>
            <output name="calls_table">
                <assert_contents>
                    <has_line_matching expression="#chrom\tstart\tend\tid\tB\tCD4_T\t.*"/>
                </assert_contents>
            </output>
            <output name="differences">
                <assert_contents>
                    <has_text text="&#9;knockout&#9;"/>
                </assert_contents>
            </output>
            <output name="archive">
                <assert_contents>
                    <has_archive_member path="levels/samples.tsv">
                        <has_line_matching expression="B_knockout_donor2\tB\t.*\tdonor2\tknockout\t.*"/>
                    </has_archive_member>
                </assert_contents>
            </output>
        </test>
        <!-- From single cells, with an AnnData of the results. -->
        <test expect_num_outputs="11">
            <conditional name="data">
                <param name="source" value="cells"/>
                <param name="cells" value="cells.h5ad" ftype="h5ad"/>
                <param name="by" value="cell_type"/>
            </conditional>
            <conditional name="lineage">
                <param name="source" value="none"/>
            </conditional>
            <section name="steps">
                <param name="anndata" value="true"/>
            </section>
            <output name="study" ftype="h5ad">
                <assert_contents>
                    <has_h5_keys keys="layers/levels,var/group"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds which regulatory elements open and close together along a cell lineage. From the ATAC-seq or DNase-seq peaks of
related cell types, it

1. makes one list of loci and calls each open or closed in each cell type;
2. groups the loci into programmes, both by clustering (George et al. 2021) and by their exact pattern (Snapshot;
   Xiang et al. 2023);
3. cuts the lineage into clusters of cell types, and finds the loci gained and lost on each branch;
4. tests each group for motifs, regions and gene sets, and finds its target genes by their expression, if you give
   these; and
5. draws a report.

Each step is also a tool of its own. To try it without data, run *chromlineage demo*.

**What to give it**

Peaks or a count table are enough to start, and a lineage adds the most.

@SAMPLES_HELP@

@TREE_HELP@

Signal tracks let it correct weak calls. All files must be on one genome build.

**How to read the result**

@REPORT_HELP@

**Locus clusters** gives each locus its programme (``.`` for none), and **Loci of each cluster** has the same as BED
files. In **Cell type clusters**, cell types with the same number belong together; there is a column for each number
of clusters. In **Enriched motifs**, take the rows with ``q`` under 0.05; likewise for regions and gene sets.
**Differentially accessible loci by branch**, **Index sets** and, with conditions, **Differentially accessible loci between conditions** are further groups of loci, which
*chromlineage enrichment* and *chromlineage summarize* take as they are.

**All results** is a zip file with every table of every step, and the parameters.
    ]]></help>
    <expand macro="citations"/>
</tool>
